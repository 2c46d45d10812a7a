// Faults that inputs which are all alike would hide, and results that prove nothing.
#include "test_spv/runner/device_test.hpp"

namespace
{

using BlindSpots = DeviceTest;

TEST_F(BlindSpots, EachImageHasItsOwnSize)
{
    std::string source = R"(
        layout(binding = 1) uniform sampler2D a;
        layout(binding = 2) uniform sampler2D b;
        layout(location = 0) out vec4 c;
        void main() {
            c = vec4(textureSize(VARIANT, 0), 0, 1) + texture(a, vec2(.3)) + texture(b, vec2(.3));
        })";
    EXPECT_TRUE(ended(diff_variants("frag", source, "a", "b"), DIFFERENT));
}

TEST_F(BlindSpots, EachSamplerDiffers)
{
    std::string source = R"(
        layout(binding = 0) uniform texture2D t;
        layout(binding = 1) uniform sampler a;
        layout(binding = 2) uniform sampler b;
        layout(location = 0) in vec2 v;
        layout(location = 0) out vec4 c;
        void main() {
            c = texture(sampler2D(t, VARIANT), v) + 0.5 * texture(sampler2D(t, a), v.yx) +
                0.25 * texture(sampler2D(t, b), v * 2);
        })";
    EXPECT_TRUE(ended(diff_variants("frag", source, "a", "b"), DIFFERENT));
}

TEST_F(BlindSpots, EachAxisOfADispatchHasItsOwnCount)
{
    std::string source = R"(
        layout(binding = 0) buffer B { uint o[]; };
        void main() {
            o[gl_GlobalInvocationID.y * gl_NumWorkGroups.VARIANT + gl_GlobalInvocationID.x] =
                gl_GlobalInvocationID.y;
        })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "x", "y"), DIFFERENT));
}

TEST_F(BlindSpots, OutputsThatAreAllNanProveNothing)
{
    std::string source = R"(
        layout(binding = 0) uniform U { float u; };
        layout(location = 0) out vec4 c;
        void main() { c = vec4(sqrt(-abs(u) - VARIANT); })";
    EXPECT_TRUE(ended(diff_variants("frag", source, "1) * 1.0", "1) * 2.0"), NOT_JUDGED,
                      {"(nothing observed)", "every output is NaN"}));
    // Zero is the one input that gives a number.
    EXPECT_TRUE(ended(diff_variants("frag", source, "0) * 1.0", "0) * 2.0"), SAME,
                      {"not compared on", "every output is NaN"}));
}

TEST_F(BlindSpots, AClipDistanceIsComparedWithoutItsCapability)
{
    auto writing = [&](const std::string &store) {
        return spvasm(R"(OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main "main" %position %clip
            OpDecorate %position BuiltIn Position
            OpDecorate %clip BuiltIn ClipDistance
            %void = OpTypeVoid
            %fn = OpTypeFunction %void
            %float = OpTypeFloat 32
            %vec4 = OpTypeVector %float 4
            %uint = OpTypeInt 32 0
            %length = OpConstant %uint 1
            %one = OpConstant %float 1
            %array = OpTypeArray %float %length
            %ones = OpConstantComposite %vec4 %one %one %one %one
            %distances = OpConstantComposite %array %one
            %to_vec4 = OpTypePointer Output %vec4
            %to_array = OpTypePointer Output %array
            %position = OpVariable %to_vec4 Output
            %clip = OpVariable %to_array Output
            %main = OpFunction %void None %fn
            %entry = OpLabel
            OpStore %position %ones
            )" + store +
                      " OpReturn OpFunctionEnd");
    };
    std::string module = writing("OpStore %clip %distances");
    EXPECT_TRUE(ended(run("exec", {module}), SAME, {"ClipDistance[0] = 1"}));
    EXPECT_TRUE(ended(run("diff", {module, writing("")}), DIFFERENT, {"ClipDistance[0]"}));
}

TEST_F(BlindSpots, AnyInstructionThatWritesABufferIsAnOutput)
{
    if (tools_are_old())
        GTEST_SKIP() << "these older tools lack SPV_NV_cooperative_matrix2";
    std::string module = glsl("comp", R"(
        #extension GL_KHR_memory_scope_semantics : require
        #extension GL_KHR_cooperative_matrix : require
        #extension GL_NV_cooperative_matrix2 : require
        #define MATRIX coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>
        layout(local_size_x = 32) in;
        layout(binding = 0) buffer D { float d[]; };
        void main() {
            tensorLayoutNV<2> t = setTensorLayoutDimensionNV(createTensorLayoutNV(2), 16, 16);
            MATRIX m = MATRIX(1.0);
            coopMatStoreTensorNV(m, d, 0, t);
        })",
                              "vulkan1.3");
    Process process = run("check", {"-O", module});
    EXPECT_TRUE(process.status == SAME || ended(process, NOT_JUDGED, {"(missing feature)"}))
        << process.out;
}

TEST_F(BlindSpots, AnInvalidOriginalIsNoReferenceForItsRepair)
{
    Process process =
        run("check", {"--legalize-hlsl", source_path("test_spv/runner/image-in-local.spvasm")});
    EXPECT_TRUE(process.status == SAME || ended(process, NOT_JUDGED, {"(invalid input)"}))
        << process.out;
}

TEST_F(BlindSpots, TheValidationLayerKeepsReportingOneFault)
{
    // An offset of 700 is valid SPIR-V, but past the limit of every device.
    std::string text = disassemble(words_of(read_file(glsl("comp", R"(
        layout(binding = 0) buffer B { vec4 b; };
        layout(binding = 1) uniform sampler2D image;
        void main() { b = textureLodOffset(image, vec2(0), 0, ivec2(7)); })"))));
    text.insert(text.find("OpConstant %int 7") + strlen("OpConstant %int 7"), "00");
    EXPECT_TRUE(ended(run("check", Strings(12, spvasm(text))), ERROR, {"12 validation layer"}));
}

} // namespace
