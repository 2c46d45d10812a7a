// When the runner says same, different and not judged.
#include "test_spv/runner/device_test.hpp"

namespace
{

using Verdicts = DeviceTest;

const std::string BUFFERS = R"(
    layout(binding = 0) readonly buffer Src { uint src[]; };
    layout(binding = 1) buffer Dst { uint dst[]; };
)";

std::string compute(const std::string &body, const std::string &declarations = "")
{
    return BUFFERS + declarations + "\nvoid main() {" + body + "}";
}

const std::string WIDE = "layout(local_size_x = 8) in;";

TEST_F(Verdicts, EquivalentCodeIsTheSame)
{
    EXPECT_TRUE(
        ended(diff_variants("comp", compute("dst[0] = VARIANT;"), "src[1] * 2", "src[1] << 1"),
              SAME, {": same", "device: "}));
}

TEST_F(Verdicts, APlantedMiscompileNamesResourceMemberInvocationAndValues)
{
    std::string source = R"(
        layout(local_size_x = 4, local_size_y = 2) in;
        struct Light { float power; ivec2 cell; };
        layout(set = 1, binding = 3) buffer Scene { Light lights[]; } scene;
        void main() {
            uvec3 id = gl_GlobalInvocationID;
            scene.lights[id.y * 8 + id.x].cell.y = id.xy == uvec2(5, 3) ? VARIANT : 1000;
        })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "-70", "71"), DIFFERENT,
                      {"1:3 scene.lights[29].cell[1] is -70, but 71", "invocation (5, 3, 0)"}));
}

TEST_F(Verdicts, IntegersCompareExactlyAndFloatsWithinTheTolerance)
{
    std::string source =
        "layout(binding = 0) buffer B { float f; uint u; }; void main() { VARIANT; }";
    EXPECT_TRUE(
        ended(diff_variants("comp", source, "u = 1000000000", "u = 1000000001"), DIFFERENT));
    EXPECT_TRUE(ended(diff_variants("comp", source, "f = 1000.0", "f = 1000.09"), SAME));
    EXPECT_TRUE(ended(diff_variants("comp", source, "f = 1000.0", "f = 1000.11"), DIFFERENT));
    EXPECT_TRUE(ended(diff_variants("comp", source, "f = 1e38", "f = uintBitsToFloat(0x7F800000u)"),
                      DIFFERENT, {"but inf"}));
}

TEST_F(Verdicts, AStoreToPaddingIsADifference)
{
    std::string source =
        "layout(binding = 0) buffer B { uint a; VARIANT uvec4 b; }; void main() { a = 9; PAD }";
    std::string first = glsl("comp", "#define VARIANT\n#define PAD\n" + source);
    std::string second = glsl("comp", "#define VARIANT uint pad;\n#define PAD pad = 0;\n" + source);
    EXPECT_TRUE(ended(run("diff", {first, second}), DIFFERENT, {"padding byte 4"}));
}

TEST_F(Verdicts, DataStaysInPlaceWhenBindingsGoAndTypesChange)
{
    std::string first = glsl("comp", R"(
        layout(binding = 0) buffer Dropped { float dropped; };
        layout(binding = 1) uniform U { vec4 a; float b[2]; };
        layout(binding = 2) buffer Dst { float dst; };
        void main() { float unused = dropped; dst = a.z + b[1]; })");
    std::string second = glsl("comp", R"(
        layout(binding = 1) uniform U { layout(offset = 8) float z; layout(offset = 32) vec2 b; };
        layout(binding = 2) buffer Dst { float dst[1]; };
        void main() { dst[0] = z + b.x; })");
    EXPECT_TRUE(ended(run("diff", {first, second}), SAME));
}

TEST_F(Verdicts, ALostInitializerIsADifferenceThoughTheDriverGivesZeros)
{
    std::string source = compute("uint sum VARIANT; sum += src[0] + 9; dst[0] = sum;");
    EXPECT_TRUE(ended(diff_variants("comp", source, "= 0", ""), DIFFERENT));
}

TEST_F(Verdicts, AFoldedSpecializationConstantIsADifference)
{
    std::string source = compute("dst[0] = VARIANT;", "layout(constant_id = 4) const uint K = 20;");
    EXPECT_TRUE(ended(diff_variants("comp", source, "K", "20"), DIFFERENT));
    EXPECT_TRUE(ended(diff_variants("comp", source, "K", "20", {"--spec", "4=20"}), SAME));
}

TEST_F(Verdicts, ARaceIsNotJudged)
{
    std::string racy = glsl("comp", compute("dst[0] = gl_GlobalInvocationID.x;", WIDE));
    EXPECT_TRUE(ended(run("diff", {racy, racy}), NOT_JUDGED, {"(race)", "dst[0]"}));
    std::string atomic = glsl("comp", compute("atomicAdd(dst[0], gl_GlobalInvocationID.x);", WIDE));
    EXPECT_TRUE(ended(run("diff", {atomic, atomic}), SAME));
}

TEST_F(Verdicts, UninitializedMemoryIsNotJudged)
{
    for (const char *declaration : {"shared uint tile[4];", "uint tile[4];"}) {
        std::string module = glsl("comp", compute("dst[0] = tile[src[0] & 3] + 9;", declaration));
        EXPECT_TRUE(ended(run("diff", {module, module}), NOT_JUDGED, {"(uninitialized)"}));
    }
}

// A driver may hand a run the memory of the one before, with its poison still in it.
TEST_F(Verdicts, PoisonFromAnEarlierRunHidesNoUninitializedMemory)
{
    std::string module = glsl(
        "comp", compute("if (src[1] == 999) tile[src[2] & 1] = 5; dst[0] = tile[src[0] % 8 + 32];",
                        "shared uint tile[64];"));
    for (const char *search : {"--search=0", "--search=20"})
        EXPECT_TRUE(ended(run("check", {search, module, module}), NOT_JUDGED, {"2 uninitialized"}))
            << search;
}

TEST_F(Verdicts, OutputsThatUninitializedMemoryDoesNotReachAreCompared)
{
    std::string source = compute("uint tile[4]; dst[0] = tile[src[0] & 3] + VARIANT;");
    const std::string original = "9; dst[1] = 50";
    EXPECT_TRUE(ended(diff_variants("comp", source, original, "8; dst[1] = 50"), SAME,
                      {"not compared where uninitialized memory shows"}));
    EXPECT_TRUE(ended(diff_variants("comp", source, original, "9; dst[1] = 51"), DIFFERENT,
                      {"dst[1] is 50"}));
}

TEST_F(Verdicts, AnUninitializedValueThatPoisonDoesNotRevealIsNotBlamedOnTheRewrite)
{
    std::string source = compute("int x VARIANT; dst[0] = min(x, 0) + 50;");
    EXPECT_TRUE(ended(diff_variants("comp", source, "", "= -3"), NOT_JUDGED, {"(uninitialized)"}));
}

TEST_F(Verdicts, ALaneThatAShuffleLeavesUndefinedMayHoldAnything)
{
    auto shuffle = [&](const std::string &lanes) {
        return spvasm(R"(
            OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main "main" %in %out
            OpDecorate %in Location 0
            OpDecorate %out Location 0
            %void = OpTypeVoid
            %fn = OpTypeFunction %void
            %uint = OpTypeInt 32 0
            %pair = OpTypeVector %uint 2
            %to_input = OpTypePointer Input %pair
            %to_output = OpTypePointer Output %pair
            %in = OpVariable %to_input Input
            %out = OpVariable %to_output Output
            %main = OpFunction %void None %fn
            %entry = OpLabel
            %x = OpLoad %pair %in
            %y = OpVectorShuffle %pair %x %x )" +
                      lanes + R"(
            OpStore %out %y
            OpReturn
            OpFunctionEnd)");
    };
    EXPECT_TRUE(ended(run("diff", {shuffle("1 0xFFFFFFFF"), shuffle("1 0")}), SAME));
    EXPECT_TRUE(ended(run("diff", {shuffle("1 0"), shuffle("1 0xFFFFFFFF")}), DIFFERENT));
}

TEST_F(Verdicts, AStoreThatChangesNothingIsJudgedIfItRuns)
{
    std::string source = compute("VARIANT");
    EXPECT_TRUE(ended(diff_variants("comp", source, "atomicAdd(dst[0], 0);", ""), SAME));
    EXPECT_TRUE(ended(diff_variants("comp", source, "dst[0] += 0;", "dst[0] += 1;"), DIFFERENT));
    for (const char *unseen : {"dst[1 << 20] += 0;", "atomicCompSwap(dst[0], 123456, 7);"})
        EXPECT_TRUE(ended(diff_variants("comp", source, unseen, ""), NOT_JUDGED)) << unseen;
}

TEST_F(Verdicts, UndefinedBehaviorInTheOriginalIsNotBlamedOnTheRewrite)
{
    std::string source = compute("uint table[2] = {5, 6}; dst[0] = VARIANT;");
    EXPECT_TRUE(ended(diff_variants("comp", source, "table[(src[0] & 1) + 2]", "77"), NOT_JUDGED,
                      {"out of bounds"}));
    EXPECT_TRUE(ended(diff_variants("comp", source, "9 / (src[0] - src[0])", "77"), NOT_JUDGED,
                      {"divides by zero"}));
    EXPECT_TRUE(
        ended(diff_variants("comp", source, "9 << (src[0] | 32)", "77"), NOT_JUDGED, {"shifts"}));
    EXPECT_TRUE(ended(diff_variants("comp", source, "table[src[0] & 1]", "77"), DIFFERENT));
    EXPECT_TRUE(ended(diff_variants("comp", source, "500 / (src[0] < 2 ? 0 : 1)", "500"), SAME,
                      {"not compared on", "divides by zero"}));
}

TEST_F(Verdicts, DefinedBehaviorCanBeRequiredWhereNothingDiffers)
{
    auto check = [&](const std::string &value) {
        std::string module = glsl("comp", compute("dst[0] = " + value + ";"));
        return run("check", {"--require-defined", "--search=0", module});
    };
    EXPECT_TRUE(ended(check("9 << (src[0] & 31)"), SAME));
    EXPECT_TRUE(ended(check("9 << (src[0] | 32)"), NOT_JUDGED, {"shifts"}));
    EXPECT_TRUE(ended(check("bitfieldExtract(src[0], 30, 4)"), NOT_JUDGED, {"bit field"}));
    EXPECT_TRUE(ended(check("uint(-1.0 - float(src[0]))"), NOT_JUDGED, {"converts a float"}));
    EXPECT_TRUE(ended(check("50; uint unset; dst[1] = unset + 9"), NOT_JUDGED, {"poisoned"}));
}

TEST_F(Verdicts, DefinedBehaviorIsRequiredOnTheInputsThatTheSearchFinds)
{
    auto check = [&](const std::string &rare) {
        std::string body = "uint unset; dst[0] = 50; if (src[0] == 777) dst[0] = " + rare + ";";
        return run("check", {"--require-defined", glsl("comp", compute(body))});
    };
    EXPECT_TRUE(ended(check("5 / (src[0] - 777)"), NOT_JUDGED, {"divides by zero"}));
    EXPECT_TRUE(ended(check("unset"), NOT_JUDGED, {"poisoned"}));
}

TEST_F(Verdicts, SignedDivisionIsJudgedOnlyWhereVulkanDefinesIt)
{
    auto against_77 = [&](const std::string &value) {
        return diff_variants("comp", compute("int n = int(src[0] & 7) + 1; dst[0] = VARIANT;"),
                             value, "77");
    };
    for (const char *value : {"-n % 3", "9 % -n", "(ivec2(n, -n) % 3).y"})
        EXPECT_TRUE(ended(against_77(value), NOT_JUDGED, {"a negative operand"})) << value;
    EXPECT_TRUE(ended(against_77("(1 << 31) / (n - n - 1)"), NOT_JUDGED, {"least integer by -1"}));
    for (const char *value : {"n % 3", "-n / -1", "(1 << 31) / (n + 1)"})
        EXPECT_TRUE(ended(against_77(value), DIFFERENT)) << value;
}

TEST_F(Verdicts, AModuleThatShowsNothingIsNotTheSame)
{
    EXPECT_TRUE(ended(diff_variants("comp", compute("uint x = VARIANT;"), "1", "2"), NOT_JUDGED,
                      {"(no output)"}));
    EXPECT_TRUE(ended(
        diff_variants("comp", compute("if (src[0] * src[0] == 2) dst[0] = VARIANT;"), "1", "2"),
        NOT_JUDGED, {"(nothing observed)"}));
    EXPECT_TRUE(ended(diff_variants("comp", compute("VARIANT"), "", "dst[0] = 99;"), DIFFERENT));
}

TEST_F(Verdicts, ExtremeInputsAreTriedBeforeGivingUp)
{
    std::string source = "layout(binding = 0) buffer B { float f; uint u; }; void main() { if (f "
                         "== 0.0) u = VARIANT; }";
    EXPECT_TRUE(ended(diff_variants("comp", source, "50", "51"), DIFFERENT));
}

TEST_F(Verdicts, AMissingStageOrFeatureIsNotJudged)
{
    std::string task =
        glsl("task", "#extension GL_NV_mesh_shader : require\nvoid main() {}", "vulkan1.2");
    EXPECT_TRUE(ended(run("diff", {task, task}), NOT_JUDGED, {"(stage)", "TaskNV"}));
    std::string greedy = glsl(
        "comp", compute("big[src[0]] = 1; dst[0] = big[src[0]];", "shared uint big[1 << 20];"));
    EXPECT_TRUE(ended(run("diff", {greedy, greedy}), NOT_JUDGED,
                      {"(missing feature)", "workgroup memory"}));
}

TEST_F(Verdicts, NestingThatLavapipeGetsWrongIsNotJudged)
{
    std::string half;
    for (int depth = 0; depth < 41; depth++)
        half += "if (src[" + std::to_string(depth) + "] < 900) ";
    std::string deep =
        glsl("comp", compute(half + "inner();", "void inner() {" + half + "dst[0] = 99; }"));
    Process process = run("check", {"-O", deep});
    if (contains(process.err, "llvmpipe"))
        EXPECT_TRUE(ended(process, NOT_JUDGED, {"nested over 80 deep"}));
    else
        EXPECT_TRUE(ended(process, SAME));
}

const std::string SPIN =
    "while (atomicAdd(dst[1], 2) != 0xFFFFFFFF || src[0] < 1000) { atomicAnd(dst[1], 0xFF); }";

TEST_F(Verdicts, AHangIsADifferenceOnlyInTheRewrittenModule)
{
    std::string good = glsl("comp", compute("dst[0] = 99;"));
    std::string endless = glsl("comp", compute("dst[0] = 99;" + SPIN));
    Process alone = run("exec", {"--timeout=1.5", endless});
    if (alone.status == SAME)
        GTEST_SKIP() << "this driver ends long loops by itself";
    EXPECT_TRUE(ended(alone, NOT_JUDGED, {"(hang)"}));
    EXPECT_TRUE(ended(run("diff", {"--timeout=1.5", good, endless}), DIFFERENT, {"(hang)"}));
    EXPECT_TRUE(
        ended(run("check", {"--timeout=1.5", "-O", endless, good}), SAME, {"1 same", "1 hang"}));
}

// The lavapipe of Mesa 22.3 does so.
TEST_F(Verdicts, ALoopThatTheDriverCutsShortIsNotJudged)
{
    std::string source = compute(
        "for (uint i = 0; i < 200000 + (src[0] & 2); i++) { dst[0] = dst[0] * 3 + i; VARIANT }");
    // The second does the same in half as many rounds.
    for (const char *search : {"--search=0", "--search=20"}) {
        Process diff = diff_variants("comp", source, "", "dst[0] = dst[0] * 3 + ++i;", {search});
        if (diff.status == SAME && search == std::string("--search=0"))
            GTEST_SKIP() << "this driver lets long loops run";
        EXPECT_TRUE(ended(diff, NOT_JUDGED, {"(hang)", "longer than the driver allows"}));
    }
    source = compute("for (uint i = 0; i < 20000; i++) dst[0] = dst[0] * 3 + VARIANT;");
    EXPECT_TRUE(ended(diff_variants("comp", source, "i", "i + 1", {"--search=0"}), DIFFERENT));
}

TEST_F(Verdicts, AnEndlessOriginalIsNeverDifferent)
{
    std::string source =
        compute("uint x = src[0]; while (x != 0xFFFF) x = x * x & 0xFF; dst[0] = VARIANT;");
    EXPECT_TRUE(ended(diff_variants("comp", source, "50", "51", {"--timeout=1", "--search=0"}),
                      NOT_JUDGED, {"(hang)"}));
}

TEST_F(Verdicts, ADriverThatContradictsItselfIsBlamedInPlaceOfTheRewrite)
{
    std::string looping = source_path("test_spv/runner/wrapping-counter.spvasm");
    Process check = run("check", {"-O", "--target-env=vulkan1.2", looping});
    if (check.status == SAME)
        GTEST_SKIP() << "this driver counts the rounds rightly";
    EXPECT_TRUE(ended(check, NOT_JUDGED, {"(driver)", "also records"}));
}

// Equal bytes would not be run twice, so the copy names another generator.
TEST_F(Verdicts, NoModuleDiffersFromItself)
{
    for (const char *name : {"glsl/prefix-sum.comp", "glsl/shadows.frag", "glsl/skinning.vert",
                             "stages/terrain.tese"}) {
        Words module = compile_file(source_path("examples/") + name, "vulkan1.2");
        std::string first = scratch.write("first.spv", bytes_of(module));
        module[2]++;
        std::string second = scratch.write("second.spv", bytes_of(module));
        EXPECT_TRUE(ended(run("diff", {"--search=40", first, second}), SAME)) << name;
    }
}

TEST_F(Verdicts, ACrashIsADifferenceOnlyInTheRewrittenModule)
{
    if (!contains(run("exec", {glsl("comp", compute(""))}).err, "llvmpipe"))
        GTEST_SKIP() << "only a CPU device is sure to crash, and harmlessly";
    std::string source = "#extension GL_EXT_buffer_reference : require\n"
                         "#extension GL_EXT_buffer_reference_uvec2 : require\n"
                         "layout(buffer_reference) buffer Wild { uint word; };" +
                         compute("dst[0] = 99; VARIANT");
    std::string wild = "Wild wild = Wild(uvec2(16, 0)); wild.word = 1;";
    EXPECT_TRUE(
        ended(diff_variants("comp", source, "", wild, {}, "vulkan1.2"), DIFFERENT, {"(crash)"}));
    EXPECT_TRUE(
        ended(diff_variants("comp", source, wild, "", {}, "vulkan1.2"), NOT_JUDGED, {"(crash)"}));
}

std::string two_entry_points(const std::string &second_name, const std::string &second_value)
{
    return R"(OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %first "first"
        OpEntryPoint GLCompute %second ")" +
           second_name + R"("
        OpExecutionMode %first LocalSize 1 1 1
        OpExecutionMode %second LocalSize 1 1 1
        OpDecorate %block Block
        OpMemberDecorate %block 0 Offset 0
        OpDecorate %out DescriptorSet 0
        OpDecorate %out Binding 0
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %block = OpTypeStruct %uint
        %pointer = OpTypePointer StorageBuffer %block
        %out = OpVariable %pointer StorageBuffer
        %x = OpConstant %uint 500
        %y = OpConstant %uint )" +
           second_value + R"(
        %xs = OpConstantComposite %block %x
        %ys = OpConstantComposite %block %y
        %first = OpFunction %void None %fn
        %1 = OpLabel
        OpStore %out %xs
        OpReturn
        OpFunctionEnd
        %second = OpFunction %void None %fn
        %2 = OpLabel
        OpStore %out %ys
        OpReturn
        OpFunctionEnd)";
}

TEST_F(Verdicts, EachEntryPointIsRun)
{
    std::string original = spvasm(two_entry_points("second", "600"));
    std::string wrong = spvasm(two_entry_points("second", "601"));
    EXPECT_TRUE(
        ended(run("exec", {original}), SAME, {"'first':\n0:0.0 = 500", "'second':\n0:0.0 = 600"}));
    EXPECT_TRUE(ended(run("diff", {original, wrong}), DIFFERENT, {"entry point 'second'"}));
    EXPECT_TRUE(ended(run("diff", {"--entry", "first", original, wrong}), SAME));
    EXPECT_TRUE(ended(run("diff", {"--entry", "third", original, wrong}), ERROR,
                      {"no entry point 'third'"}));
    EXPECT_TRUE(ended(run("diff", {original, spvasm(two_entry_points("renamed", "600"))}),
                      DIFFERENT, {"(interface)"}));
}

TEST_F(Verdicts, ADoubtAboutALaterEntryPointIsMentioned)
{
    std::string text = two_entry_points("second", "2");
    text.insert(text.find("%xs ="), "%bool = OpTypeBool %unset = OpUndef %uint ");
    text.replace(text.find("OpStore %out %ys"), strlen("OpStore %out %ys"), R"(
        %given = OpLoad %block %out
        %number = OpCompositeExtract %uint %given 0
        %is_small = OpULessThan %bool %number %y
        %chosen = OpSelect %uint %is_small %unset %x
        %result = OpCompositeConstruct %block %chosen
        OpStore %out %result)");
    EXPECT_TRUE(
        ended(run("check", {spvasm(text)}), SAME, {"entry point 'second': not compared on"}));
}

TEST_F(Verdicts, AMessageFromTheValidationLayerIsAnError)
{
    // An offset of 700 is valid SPIR-V, but past the limit of every device.
    std::string module =
        glsl("comp", compute("dst[0] = uint(textureLodOffset(image, vec2(0), 0, ivec2(7)).x);",
                             "layout(binding = 2) uniform sampler2D image;"));
    std::string text = disassemble(words_of(read_file(module)));
    text.replace(text.find("OpConstant %int 7"), strlen("OpConstant %int 7"),
                 "OpConstant %int 700");
    EXPECT_TRUE(ended(run("exec", {spvasm(text)}), ERROR, {"(validation layer)", "TexelOffset"}));
}

} // namespace
