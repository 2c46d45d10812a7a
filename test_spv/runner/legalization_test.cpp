// Legalizations whose effect shows only on a device, against values worked out here.
#include "test_spv/runner/device_test.hpp"

#include <array>
#include <cmath>
#include <set>

namespace
{

using Legalized = DeviceTest;
using Floats = std::vector<float>;

// How the runner draws and what it dumps: see docs/runner-inputs.md.
const uint32_t SIDE = 8, SAMPLES = 4, UNTOUCHED = 0xCDCDCDCD;
const uint32_t VERTICES = 6, FIRST_VERTEX = 3, FIRST_INSTANCE = 5;
const uint32_t RECORD_WORDS = 152, POINT_SIZE_WORD = 132;

// Vulkan's standard sample locations.
const float SAMPLE_POSITIONS[SAMPLES][2] = {
    {.375F, .125F}, {.875F, .375F}, {.125F, .625F}, {.625F, .875F}};

// The samples of a pixel that lie in the same triangle as this one. The two meet where x equals y.
uint32_t coverage(uint32_t x, uint32_t y, uint32_t sample)
{
    auto is_above = [&](uint32_t s) {
        return float(x) + SAMPLE_POSITIONS[s][0] > float(y) + SAMPLE_POSITIONS[s][1];
    };
    uint32_t mask = 0;
    for (uint32_t s = 0; s < SAMPLES; s++)
        mask |= uint32_t(is_above(s) == is_above(sample)) << s;
    return mask;
}

// Checks the first component of every sample against expected(x, y, sample).
template <class Expected> void expect_samples(const Words &target, Expected expected)
{
    ASSERT_EQ(target.size(), SIDE * SIDE * SAMPLES * 4);
    for (uint32_t i = 0; i < SIDE * SIDE * SAMPLES; i++) {
        uint32_t sample = i % SAMPLES, x = i / SAMPLES % SIDE, y = i / SAMPLES / SIDE;
        ASSERT_EQ(target[size_t(4) * i], expected(x, y, sample))
            << "x " << x << ", y " << y << ", sample " << sample;
    }
}

// Writes its coverage as its color, and twice the x of its pixel's center as its mask. Scalar masks
// are invalid.
const char *const SCALAR_MASKS = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %mask_in %mask_out %color %position
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %mask_in BuiltIn SampleMask
    OpDecorate %mask_out BuiltIn SampleMask
    OpDecorate %position BuiltIn FragCoord
    OpDecorate %color Location 0
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %int_in = OpTypePointer Input %int
    %int_out = OpTypePointer Output %int
    %vec4_in = OpTypePointer Input %vec4
    %mask_in = OpVariable %int_in Input
    %mask_out = OpVariable %int_out Output
    %color = OpVariable %int_out Output
    %position = OpVariable %vec4_in Input
    %two = OpConstant %float 2
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %covered = OpLoad %int %mask_in
    OpStore %color %covered
    %xyzw = OpLoad %vec4 %position
    %x = OpCompositeExtract %float %xyzw 0
    %doubled = OpFMul %float %x %two
    %mask = OpConvertFToS %int %doubled
    OpStore %mask_out %mask
    OpReturn
    OpFunctionEnd)";

TEST_F(Legalized, ScalarSampleMasksReadCoverageAndMaskSamples)
{
    for (const char *flags :
         {"--fix-builtin-types", "--fix-builtin-types --canonicalize-entry-point-io -O"}) {
        exec(rewritten(spvasm(SCALAR_MASKS), split_words(flags)));
        expect_samples(dumped<uint32_t>("location0.bin"), [](uint32_t x, uint32_t y, uint32_t s) {
            return (2 * x + 1) >> s & 1 ? coverage(x, y, s) : UNTOUCHED;
        });
    }
}

const Strings FIXED_MASK = {"--canonicalize-entry-point-io", "--fixed-sample-mask=0xA"};

TEST_F(Legalized, AFixedMaskIsAndedWithTheAuthoredOne)
{
    std::string module = glsl("frag", R"(
        layout(location = 0) out uint color;
        void main() { color = 7; gl_SampleMask[0] = int(gl_FragCoord.x) + 8 * (int(gl_FragCoord.y) & 1); })");
    exec(rewritten(module, FIXED_MASK));
    expect_samples(dumped<uint32_t>("location0.bin"), [](uint32_t x, uint32_t y, uint32_t s) {
        return ((x + 8 * (y & 1)) & 0xA) >> s & 1 ? 7 : UNTOUCHED;
    });
    EXPECT_TRUE(ended(run("check", FIXED_MASK + Strings{module}), SAME));
    EXPECT_TRUE(ended(run("diff", {module, rewritten(module, FIXED_MASK)}), DIFFERENT));
}

TEST_F(Legalized, AFixedMaskStandsAloneAndKeepsDiscards)
{
    exec(rewritten(glsl("frag", R"(
        layout(location = 0) out uint color;
        void main() { color = 7; if (gl_FragCoord.y > 5) discard; })"),
                   FIXED_MASK));
    expect_samples(dumped<uint32_t>("location0.bin"),
                   [](uint32_t, uint32_t y, uint32_t s) { return y < 5 && s % 2 ? 7 : UNTOUCHED; });
}

TEST_F(Legalized, PointSizeIsOneUnlessTheShaderGivesIt)
{
    const Strings flags = {"--canonicalize-entry-point-io", "--emit-vertex-point-size"};
    for (bool is_given : {false, true}) {
        std::string body = is_given ? "gl_PointSize = 2 * gl_VertexIndex;" : "";
        // Under poison, a point size that nothing stores cannot pass for one.
        exec(rewritten(glsl("vert", "void main() { gl_Position = vec4(0);" + body + "}"), flags),
             {"--poison"});
        Floats records = dumped<float>("vertices.bin");
        for (uint32_t v = 0; v < VERTICES; v++)
            EXPECT_EQ(records.at(v * RECORD_WORDS + POINT_SIZE_WORD),
                      is_given ? 2.0F * float(FIRST_VERTEX + v) : 1.0F);
    }
}

TEST_F(Legalized, IndicesKeepTheirValuesAndTheirSignedArithmetic)
{
    std::string module = glsl("vert", R"(
        layout(location = 0) out ivec4 result;
        int vertex() { return gl_VertexIndex; }
        void main() { result = ivec4(vertex(), gl_InstanceIndex, (vertex() - 8) / 2, (gl_InstanceIndex - 21) >> 2); })");
    for (const char *flags : {"--fix-builtin-types", "--legalize-metal", "--legalize-metal -O"}) {
        exec(rewritten(module, split_words(flags)));
        std::vector<int32_t> records = dumped<int32_t>("vertices.bin");
        for (int32_t v = 0; v < int32_t(VERTICES); v++) {
            auto record = records.begin() + ptrdiff_t(v) * RECORD_WORDS;
            int32_t index = int32_t(FIRST_VERTEX) + v;
            EXPECT_EQ(std::vector<int32_t>(record, record + 4),
                      (std::vector<int32_t>{index, FIRST_INSTANCE, (index - 8) / 2, -4}))
                << flags;
        }
    }
}

TEST_F(Legalized, ZeroInitializationClearsPoisonedWorkgroupMemory)
{
    std::string module = glsl("comp", R"(
        layout(local_size_x = 4, local_size_y = 3) in;
        struct Tile { uint cells[5][7]; uvec2 corner; };
        shared Tile tile;
        shared uint total;
        layout(binding = 0) buffer Dst { uint dst[]; };
        void main() {
            for (uint i = gl_LocalInvocationIndex; i < 35; i += 12) dst[i] = tile.cells[i / 7][i % 7];
            if (gl_LocalInvocationIndex == 11) { dst[35] = tile.corner.y; dst[36] = total; }
        })");
    const Strings options = {"--poison", buffer("0:0", Words(37, 1))};
    exec(module, options);
    EXPECT_EQ(dumped<uint32_t>("0-0.bin"), Words(37, 0x4B1D5EED));
    exec(rewritten(module, {"--zero-init-workgroup-memory"}), options);
    EXPECT_EQ(dumped<uint32_t>("0-0.bin"), Words(37, 0));
    EXPECT_TRUE(ended(run("check", {"--zero-init-workgroup-memory", module}), SAME));
    EXPECT_TRUE(ended(run("check", {"--legalize-metal", "--disable-workgroup-init", module}),
                      NOT_JUDGED, {"(uninitialized)"}));
}

TEST_F(Legalized, CheckFillsTheSizeBuffer)
{
    std::string module = glsl("comp", R"(
        layout(binding = 5) buffer A { uint n; vec3 a[]; } arrays[2];
        layout(binding = 1) buffer Dst { uint dst[]; };
        void main() { dst[0] = arrays[0].a.length(); dst[1] = arrays[1].a.length(); dst[2] = dst.length(); })");
    const Strings flags = {"--array-length-from-uniform"};
    EXPECT_TRUE(ended(run("check", flags + Strings{module}), SAME));
    EXPECT_TRUE(ended(run("diff", {module, rewritten(module, flags)}), DIFFERENT));
}

const char *const VIDEO = R"(
    layout(local_size_x = 8) in;
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) buffer Dst { vec4 sampled[8], fetched[8]; ivec2 size; };
    void main() {
        uint bar = gl_LocalInvocationIndex;
        sampled[bar] = textureLod(video, vec2((2 * bar + 1) / 16.0, 0.5), 0);
        fetched[bar] = texelFetch(video, ivec2(2 * bar + 1, 5), 0);
        if (bar == 0) size = textureSize(video, 0);
    })";

const Strings LOWER_VIDEO = {"--lower-external-textures=0:0"};

TEST_F(Legalized, CheckFillsThePlanesAndParameters)
{
    std::string module = glsl("comp", VIDEO);
    EXPECT_TRUE(ended(run("check", LOWER_VIDEO + Strings{module}), SAME));
    EXPECT_TRUE(ended(run("diff", {module, rewritten(module, LOWER_VIDEO)}), DIFFERENT));
}

using Color = std::array<float, 3>;
const float KR = 0.2126F, KB = 0.0722F, KG = 1 - KR - KB; // BT.709
const uint32_t WIDTH = 16, HEIGHT = 12, TEXELS_WITH_LEVELS = 192 + 48 + 12;
const Color BARS[8] = {{1, 1, 1}, {1, 1, 0}, {0, 1, 1}, {0, 1, 0},
                       {1, 0, 1}, {1, 0, 0}, {0, 0, 1}, {.2F, .5F, .7F}};

// Narrow-range Y'CbCr, as a video decoder hands it over.
Color encode(const Color &rgb)
{
    float y = KR * rgb[0] + KG * rgb[1] + KB * rgb[2];
    return {(16 + 219 * y) / 255, (128 + 112 * (rgb[2] - y) / (1 - KB)) / 255,
            (128 + 112 * (rgb[0] - y) / (1 - KR)) / 255};
}

// Two components of the encoded bars, each bar so many texels wide.
Floats plane(size_t first_component, size_t bar_width)
{
    Floats texels(size_t(4) * TEXELS_WITH_LEVELS);
    for (size_t i = 0; i < size_t(WIDTH) * HEIGHT; i++) {
        Color yuv = encode(BARS[i % WIDTH / bar_width % 8]);
        texels[4 * i] = yuv[first_component];
        texels[4 * i + 1] = first_component ? yuv[2] : 0;
    }
    return texels;
}

float from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// With `converts`, colors are decoded to linear light, red and blue trade places, and the encoding
// curve is a square root.
Floats parameters(bool converts)
{
    const float luma = 255.0F / 219, black = -16.0F / 219, chroma = 255.0F / 112,
                grey = 128.0F / 112;
    const float r = 1 - KR, b = 1 - KB, gb = -KB * b / KG, gr = -KR * r / KG;
    const Floats rows[] = {
        {from_bits(2), from_bits(!converts), from_bits(WIDTH), from_bits(HEIGHT)},
        {luma, 0, r * chroma, black - r * grey},
        {luma, gb * chroma, gr * chroma, black - (gb + gr) * grey},
        {luma, b * chroma, 0, black - b * grey},
        {1 / .45F, 1 / 1.099F, .099F / 1.099F, 1 / 4.5F, .081F, 0, 0, 0},
        {.5F, 1, 0, 0, 0, 0, 0, 0},
        {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0},
        {1, 0, 0, 0, 0, 1, 0, 0},
        {1, 0, 0, 0, 0, 1, 0, 0},
        {0, 0, 1, 1, 0, 0, 1, 1},
        {.5F, .5F, 0, 0},
    };
    Floats block;
    for (const Floats &row : rows)
        block.insert(block.end(), row.begin(), row.end());
    return block;
}

float linear_light(float value)
{
    return value < .081F ? value / 4.5F : std::pow((value + .099F) / 1.099F, 1 / .45F);
}

TEST_F(Legalized, ATwoPlaneBt709ImageGivesItsColors)
{
    std::string module = rewritten(glsl("comp", VIDEO), LOWER_VIDEO);
    for (bool converts : {false, true}) {
        // Both planes have one size here, so half-resolution chroma is stretched for a sample,
        // whose coordinates are normalized, and not for a fetch, whose coordinates are halved.
        for (bool fetches : {false, true}) {
            exec(module, {buffer("0:0", plane(0, 2)), buffer("0:2", plane(1, fetches ? 1 : 2)),
                          buffer("0:3", parameters(converts))});
            Floats results = dumped<float>("0-1.bin");
            for (size_t i = 0; i < 32; i++) {
                size_t channel = i % 4;
                float expected = 1;
                if (channel < 3)
                    expected = converts ? std::sqrt(linear_light(BARS[i / 4][2 - channel]))
                                        : BARS[i / 4][channel];
                EXPECT_NEAR(results.at(i + (fetches ? 32 : 0)), expected, 2e-3)
                    << "bar " << i / 4 << ", channel " << channel;
            }
        }
    }
    Words words = dumped<uint32_t>("0-1.bin");
    EXPECT_EQ(Words(words.begin() + 64, words.end()), (Words{WIDTH, HEIGHT}));
}

TEST_F(Legalized, APairDrawsTheSameImageWithoutUnreadOutputs)
{
    std::string vertex = glsl("vert", R"(
        layout(location = 0) in vec4 position;
        layout(binding = 0) uniform U { vec4 tint, unread_tint; };
        layout(location = 0) out vec4 unread;
        layout(location = 1) out vec4 color;
        void main() { gl_Position = vec4(position.xy, 0, 1); color = position * tint; unread = unread_tint; })");
    std::string fragment = glsl("frag", R"(
        layout(binding = 1) uniform sampler2D image;
        layout(location = 1) in vec4 color;
        layout(location = 0) out vec4 result;
        void main() { result = texture(image, color.xy) * color; })");
    const Strings flags = {"--next-stage=" + fragment, "-O"};
    EXPECT_TRUE(ended(run("check", flags + Strings{"--dump", scratch.path("dump"), vertex}), SAME,
                      {"drawn with the next stage"}));
    Words image = dumped<uint32_t>("original-location0.bin");
    EXPECT_EQ(dumped<uint32_t>("rewritten-location0.bin"), image);
    EXPECT_GT(std::set<uint32_t>(image.begin(), image.end()).size(), 20U);
    EXPECT_TRUE(ended(run("diff", {vertex, rewritten(vertex, flags)}), DIFFERENT,
                      {"location0[0]", "but nothing"}));
}

// The image has 16 texels in a row.
TEST_F(Legalized, AnImageAtomicOutOfRangeMayChangeUnderRobustAccess)
{
    auto check_at = [&](const std::string &x) {
        return run("check", {"--graphics-robust-access", glsl("comp", R"(
            layout(binding = 0, r32ui) uniform uimage2D image;
            void main() { imageAtomicAdd(image, ivec2()" + x + ", 0), 77); }")});
    };
    EXPECT_TRUE(ended(check_at("15"), SAME));
    EXPECT_TRUE(ended(check_at("16"), NOT_JUDGED, {"(undefined behavior)"}));
}

// Eight rows of two vectors, three apart, cover 23 elements.
TEST_F(Legalized, ACooperativeStoreOutOfRangeMayChangeUnderRobustAccess)
{
    if (tools_are_old())
        GTEST_SKIP() << "cooperative matrices are too new";
    auto check_at = [&](const std::string &start) {
        std::string source = R"(#extension GL_KHR_cooperative_matrix : require
            #extension GL_KHR_memory_scope_semantics : require
            #pragma use_vulkan_memory_model
            #define Matrix coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>
            layout(local_size_x = 8) in;
            layout(binding = 0) buffer D { vec4 tile[25], beyond[8]; };
            void main() { coopMatStore(Matrix(77.0), tile, )" +
                             start + ", 3, gl_CooperativeMatrixLayoutRowMajor); }";
        return run("check", {"--graphics-robust-access", "--require-defined",
                             glsl("comp", source, "vulkan1.3")});
    };
    Process fits = check_at("2");
    SKIP_IF_LACKING(fits);
    EXPECT_TRUE(ended(fits, SAME));
    EXPECT_TRUE(ended(check_at("3"), NOT_JUDGED, {"(undefined behavior)"}));
}

TEST_F(Legalized, AnInvalidOriginalThatRunsIsJudgedAsItIs)
{
    if (tools_are_old())
        GTEST_SKIP() << "the lavapipe of these older tools rejects the OpCopyLogical of the repair";
    EXPECT_TRUE(ended(run("check", {"--fork-explicit-layout",
                                    source_path("test_spv/runner/laid-out-local.spvasm")}),
                      SAME));
}

TEST_F(Legalized, AnInvalidOriginalThatCannotBeBoundIsJudgedByItsRepair)
{
    std::string bare = source_path("test_spv/runner/bare-uniform.spvasm");
    EXPECT_TRUE(ended(run("check", {"--legalize-vulkan", "-O", bare}), SAME,
                      {"against the original's repair"}));
    EXPECT_TRUE(ended(run("check", {"--legalize-vulkan", bare}), NOT_JUDGED, {"(invalid input)"}));
    EXPECT_TRUE(ended(run("exec", {bare}), ERROR, {"the module is invalid"}));
}

} // namespace
