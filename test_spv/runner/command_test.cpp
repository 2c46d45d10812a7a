// The options, files and messages of spvkiln-run.
#include "test_spv/runner/device_test.hpp"

#include <png.h>

namespace
{

using Command = DeviceTest;

const char *const DOUBLER = R"(
    layout(constant_id = 0) const uint FACTOR = 2;
    layout(binding = 0) readonly buffer Src { uint src[]; };
    layout(binding = 1) buffer Dst { uint dst[]; };
    void main() { uint i = gl_GlobalInvocationID.x; dst[i] = FACTOR * src[i] + 100; })";

TEST_F(Command, ExecTakesBuffersGroupsAndConstants)
{
    Strings options = {buffer("0:0", Words{1, 2, 3, 4}), buffer("0:1", Words(4)),
                       glsl("comp", DOUBLER)};
    EXPECT_TRUE(ended(run("exec", options + Strings{"--groups", "3"}), SAME,
                      {"0:1 Dst.dst[0] = 102 104 106 0\n"}));
    EXPECT_TRUE(ended(run("exec", options + Strings{"--groups=4,1,1", "--spec", "0=10"}), SAME,
                      {"= 110 120 130 140\n"}));
    EXPECT_TRUE(
        ended(run("exec", options + Strings{"--spec", "0=ten"}), ERROR, {"'ten' is not a value"}));
    for (const char *spec : {"0=4294967296", "0="})
        EXPECT_TRUE(ended(run("exec", options + Strings{"--spec", spec}), ERROR, {"not a value"}));
}

TEST_F(Command, TheSeedAloneDecidesTheInputs)
{
    std::string module = glsl("comp", DOUBLER);
    EXPECT_EQ(run("exec", {"--seed=1", module}).out, run("exec", {"--seed", "1", module}).out);
    EXPECT_NE(run("exec", {"--seed=1", module}).out, run("exec", {"--seed=2", module}).out);
}

TEST_F(Command, CheckNamesTheFirstPassAfterWhichResultsDiffer)
{
    EXPECT_TRUE(
        ended(run("check", {"--legalize-vulkan", "--specialize=0:3", "-O", glsl("comp", DOUBLER)}),
              DIFFERENT, {"first appears after --specialize (pass 9 of 10)"}));
}

TEST_F(Command, AFolderGetsASummaryAndAJsonReport)
{
    scratch.write("in/a \"b\".spv", read_file(glsl("comp", DOUBLER)));
    scratch.write("in/deep/empty.spv", read_file(glsl("comp", "void main() {}")));
    Strings arguments = {"-O", "--json", scratch.path("report.json"), scratch.path("in")};
    EXPECT_TRUE(ended(run("check", arguments), SAME,
                      {"2 modules", "1 same", "1 not judged", "1 no output"}));
    std::string report = read_file(scratch.path("report.json"));
    EXPECT_TRUE(contains(report, R"(a \"b\".spv", "verdict": "same")")) << report;
    EXPECT_TRUE(contains(report, R"("verdict": "not judged", "reason": "no output")")) << report;

    scratch.write("in/broken.spv", "not SPIR-V");
    EXPECT_TRUE(ended(run("check", arguments), ERROR, {"broken.spv: error", "1 same"}));
    EXPECT_TRUE(ended(run("check", {scratch.path("in/deep")}), NOT_JUDGED));
}

TEST_F(Command, JsonOnStandardOutputStandsAlone)
{
    Process checked = run("check", {"-O", "--json", "-", glsl("comp", DOUBLER)});
    EXPECT_TRUE(contains(checked.err, ": same")) << checked.err;
    EXPECT_EQ(run_program({"python3", "-m", "json.tool"}, checked.out).status, 0) << checked.out;
}

TEST_F(Command, APassMayHaveItsArgumentInTheNextWord)
{
    EXPECT_TRUE(ended(run("check", {"--specialize", "0:3", glsl("comp", DOUBLER)}), DIFFERENT));
}

TEST_F(Command, NamesAndPathsStayOnOneLine)
{
    std::string text = disassemble(words_of(read_file(glsl("comp", DOUBLER))));
    text.replace(text.find("\"dst\""), 5, "\"d\n\x1b[2Jé\"");
    std::string module = scratch.write("a\nb.spvasm", text);
    EXPECT_TRUE(ended(run("exec", {module}), SAME, {"Dst.d\\x0a\\x1b[2Jé[0] ="}));
    EXPECT_TRUE(ended(run("check", {"--specialize=0:3", module}), DIFFERENT,
                      {"a\\x0ab.spvasm: different", "Dst.d\\x0a\\x1b[2Jé["}));
    EXPECT_TRUE(ended(run("exec", {"--buffer=0:0=a\nb", module}), ERROR, {"a\\x0ab: No such"}));
}

TEST_F(Command, AFailedWriteIsAnError)
{
    auto in_shell = [&](const std::string &line) {
        return run_program({"bash", "-c", line, build_path("spvkiln-run"), glsl("comp", DOUBLER),
                            scratch.path("dump")});
    };
    EXPECT_TRUE(ended(in_shell(R"("$0" --help >/dev/full)"), ERROR, {"No space left"}));
    EXPECT_TRUE(ended(in_shell(R"("$0" exec "$1" >&-)"), ERROR, {"Bad file descriptor"}));
    EXPECT_TRUE(
        ended(in_shell(R"(exec 3> >(true); wait $!; "$0" exec "$1" >&3)"), ERROR, {"Broken pipe"}));
    EXPECT_TRUE(ended(in_shell(R"("$0" check "$1" --json /dev/full)"), ERROR, {"No space left"}));
}

TEST_F(Command, ARefusalIsNotJudged)
{
    EXPECT_TRUE(ended(run("check", {"--lower-external-textures=3:3", glsl("comp", DOUBLER)}),
                      NOT_JUDGED, {"(refused)", "3:3"}));
}

// The RGBA bytes of one pixel, as a number: 0xAABBGGRR.
uint32_t pixel_at(const std::string &path, uint32_t x, uint32_t y)
{
    png_image image = {};
    image.version = PNG_IMAGE_VERSION;
    if (!png_image_begin_read_from_file(&image, path.c_str()))
        throw std::runtime_error(image.message);
    image.format = PNG_FORMAT_RGBA;
    Words pixels(size_t(image.width) * image.height);
    if (!png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr))
        throw std::runtime_error(image.message);
    return pixels.at(size_t(y) * image.width + x);
}

TEST_F(Command, DumpPaintsBothResultsAndTheirDifference)
{
    std::string source = "layout(location = 0) out vec4 color; void main() { color = vec4(0.2, "
                         "gl_FragCoord.x > VARIANT, 0, 1); }";
    EXPECT_TRUE(ended(
        diff_variants("frag", source, "20", "24", {"--size=32", "--dump", scratch.path("out")}),
        DIFFERENT));
    EXPECT_EQ(pixel_at(scratch.path("out/original-location0.png"), 22, 31), 0xFF00FF33);
    EXPECT_EQ(pixel_at(scratch.path("out/rewritten-location0.png"), 22, 31), 0xFF000033);
    EXPECT_EQ(pixel_at(scratch.path("out/difference-location0.png"), 22, 31), 0xFF0000FF);
    EXPECT_EQ(pixel_at(scratch.path("out/difference-location0.png"), 25, 31), 0xFF000000);
}

TEST_F(Command, TimeIsGivenForBothModules)
{
    EXPECT_TRUE(ended(run("check", {"-O", "--time", glsl("comp", DOUBLER)}), SAME,
                      {"original   pipeline", "rewritten  pipeline", "ms   device"}));
}

TEST_F(Command, DevicesAreListedAndChosen)
{
    Process listing = run_program({build_path("spvkiln-run"), "--list-devices"});
    ASSERT_TRUE(ended(listing, SAME, {"0: ", "Vulkan 1."}));
    std::string name = listing.out.substr(3, 6);
    std::string module = glsl("comp", DOUBLER);
    EXPECT_TRUE(ended(run("exec", {"--device", "0", module}), SAME, {"device: " + name}));
    EXPECT_TRUE(ended(run("exec", {"--device", name, module}), SAME, {"device: " + name}));
    EXPECT_TRUE(ended(run("exec", {"--device", "abacus", module}), ERROR, {"'abacus'"}));
}

TEST_F(Command, WithoutADriverNothingIsJudged)
{
    Strings command = {"env",
                       "VK_DRIVER_FILES=" + scratch.path("none.json"),
                       build_path("spvkiln-run"),
                       "check",
                       "-O",
                       glsl("comp", DOUBLER)};
    EXPECT_TRUE(ended(run_program(command), NOT_JUDGED, {"(no device)"}));
}

TEST_F(Command, MistakesAreErrorsThatNameTheirCause)
{
    std::string module = glsl("comp", DOUBLER);
    std::string truncated = scratch.write("cut.spv", read_file(module).substr(0, 400));
    std::string textured =
        glsl("frag", "layout(binding = 0) uniform sampler2D t; layout(location = 0) out vec4 c; "
                     "void main() { c = texture(t, vec2(0)); }");
    const std::pair<Strings, std::string> mistakes[] = {
        {{"exec"}, "one module"},
        {{"diff", module}, "two modules"},
        {{"launch", module}, "'launch'"},
        {{"exec", "-O", module}, "unknown option -O"},
        {{"check", "--no-such-pass", module}, "--no-such-pass"},
        {{"diff", "--poison", module, module}, "--poison"},
        {{"check", "--json", truncated, module}, "this is a module's name"},
        {{"check", "--json", scratch.path("./m"), scratch.write("m", "")},
         "would replace the input"},
        {{"check", "--print-ir", module}, "give them to spvkiln"},
        {{"check", "--dump", scratch.path("d"), scratch.write("a/x", ""), scratch.write("b/x", "")},
         "would be dumped to"},
        {{"--list-devices", module}, "takes no module"},
        {{"exec", "--groups=0", module}, "--groups takes"},
        {{"exec", "--timeout", "soon", module}, "'soon'"},
        {{"exec", module, "--seed"}, "needs a value"},
        {{"exec", "--buffer=0=x", module}, "SET:BINDING=FILE"},
        {{"exec", "--buffer=0:0=absent.bin", module}, "absent.bin"},
        {{"exec", buffer("2:7", Words(1)), module}, "no binding 2:7"},
        {{"exec", "--spec=9=1", module}, "no specialization constant 9"},
        {{"exec", buffer("0:0", Words{}), module}, "was given 0"},
        {{"exec", buffer("0:0", Words(3)), textured}, "takes 4032 bytes"},
        {{"exec", "--dump", module + "/below", module}, "Not a directory"},
        {{"exec", scratch.path("absent.spv")}, "absent.spv"},
        {{"exec", scratch.write("empty.spv", "")}, "empty"},
        {{"check", "-O", truncated}, "cut.spv"},
        {{"diff", module, truncated}, "cut.spv"},
    };
    for (const auto &[arguments, cause] : mistakes)
        EXPECT_TRUE(
            ended(run_program(Strings{build_path("spvkiln-run")} + arguments), ERROR, {cause}))
            << cause;
}

} // namespace
