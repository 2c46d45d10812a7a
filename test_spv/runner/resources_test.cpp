// Every kind of resource and stage output holds data that tells one access from another.
#include "test_spv/runner/device_test.hpp"
#include "test_spv/support/layers.hpp"

namespace
{

// Two statements that differ only in which part of the resource they touch.
struct Access {
    const char *name, *stage, *declarations, *first, *second;
    const char *named_in_verdict = "";
};

void PrintTo(const Access &access, std::ostream *out)
{
    *out << access.first;
}

const Access ACCESSES[] = {
    {"uniform_row_major", "comp", "layout(binding = 1, row_major) uniform U { mat3x2 m[2]; };",
     "o.x = m[1][2].x", "o.x = m[1][2].y"},
    {"push_constants", "comp", "layout(push_constant) uniform P { float a, b; };", "o.x = a",
     "o.x = b"},
    {"floats_stored_as_integers", "comp", "layout(binding = 1) uniform U { uvec4 words[2]; };",
     "for (int i = 0; i < 2; i++) { uvec2 w = words[i].xy; o[i] = uintBitsToFloat(w.x); }",
     "for (int i = 0; i < 2; i++) { uvec2 w = words[i].xy; o[i] = uintBitsToFloat(w.y); }",
     "floats stored as integers"},
    {"bounds_check", "comp", "layout(binding = 1) buffer A { float a[]; };",
     "o.x = a.length() > 100 ? 50 : 60", "o.x = 50", "short runtime arrays"},
    {"runtime_length", "comp",
     "layout(binding = 1) buffer A { float a[]; }; layout(binding = 2) buffer B { float b[]; };",
     "o.x = a.length() + 0 * b.length()", "o.x = b.length()"},
    {"narrow_and_wide_scalars", "comp",
     "layout(binding = 1) buffer B { float16_t h; int8_t c; double d[2]; int64_t l; };",
     "h = float16_t(d[0]); l = c", "h = float16_t(d[1]); l = c", "B.h"},
    {"buffer_array", "comp", "layout(binding = 1) buffer B { float f; } b[3];", "b[1].f = b[0].f",
     "b[1].f = b[2].f", "0:1 b[1].f"},
    {"runtime_descriptor_array", "comp",
     "layout(binding = 1) uniform sampler2D t[]; layout(binding = 2) uniform U { uint i; };",
     "o = texelFetch(t[i & 3], ivec2(1), 0)", "o = texelFetch(t[(i & 3) + 1], ivec2(1), 0)"},
    {"high_set", "comp", "layout(set = 40, binding = 9) buffer B { float f, g; };", "f = g",
     "f = -g", "40:9 B.f"},
    {"clashing_bindings", "comp", "layout(binding = 0) uniform sampler2D t;",
     "o = texelFetch(t, ivec2(1), 0)", "o = texelFetch(t, ivec2(2), 0)"},
    {"linked_list", "comp",
     "layout(buffer_reference) buffer Node; layout(buffer_reference) buffer Node { Node next; "
     "float value; }; layout(push_constant) uniform P { Node head; };",
     "head.value = head.next.value", "head.value = -head.next.value", "heap 1["},
    {"integer_address", "comp",
     "layout(buffer_reference) buffer Pair { float a, b; }; layout(push_constant) uniform P { "
     "uint64_t address; };",
     "o.x = Pair(address).a", "o.x = Pair(address).b"},
    {"uniform_texel_buffer", "comp", "layout(binding = 1) uniform samplerBuffer t;",
     "o = texelFetch(t, 5)", "o = texelFetch(t, 6)"},
    {"storage_texel_buffer", "comp", "layout(binding = 1, rg16ui) uniform uimageBuffer t;",
     "imageStore(t, 5, uvec4(900))", "imageStore(t, 5, uvec4(900, 901, 0, 0))", "t[x 5][1]"},
    {"image_1d_array", "comp", "layout(binding = 1) uniform sampler1DArray t;",
     "o = texelFetch(t, ivec2(3, 1), 1)", "o = texelFetch(t, ivec2(3, 2), 1)"},
    {"mip_levels", "comp", "layout(binding = 1) uniform sampler2D t;",
     "o = textureLod(t, vec2(.3), 1)", "o = textureLod(t, vec2(.3), 2)"},
    {"image_3d", "comp", "layout(binding = 1) uniform sampler3D t;",
     "o = textureLod(t, vec3(.3), 0)", "o = textureLod(t, vec3(.3, .3, .35), 0)"},
    {"cube_array", "comp", "layout(binding = 1) uniform samplerCubeArray t;",
     "o = textureLod(t, vec4(1, .2, .3, 1), 0)", "o = textureLod(t, vec4(1, .2, .3, 2), 0)"},
    {"integer_image_and_sampler", "comp",
     "layout(binding = 1) uniform itexture2D t; layout(binding = 2) uniform sampler s;",
     "o = vec4(textureLod(isampler2D(t, s), vec2(.3), 0))",
     "o = vec4(textureLod(isampler2D(t, s), vec2(.6), 0))"},
    {"depth_image_through_a_call", "comp",
     "layout(binding = 1) uniform sampler2DShadow t; vec4 tap(sampler2DShadow s, float z) { return "
     "textureGather(s, vec2(.3), z); }",
     "o = tap(t, .1)", "o = tap(t, .9)"},
    {"multisampled_image", "comp", "layout(binding = 1) uniform sampler2DMS t;",
     "o = texelFetch(t, ivec2(2), 1)", "o = texelFetch(t, ivec2(2), 3)"},
    {"multisampled_storage_image", "comp", "layout(binding = 1, rgba32f) uniform image2DMS t;",
     "imageStore(t, ivec2(2, 3), 1, vec4(50))", "imageStore(t, ivec2(2, 3), 3, vec4(50))",
     "t[y 3][x 2][sample 1][0] is 50"},
    {"storage_image", "comp", "layout(binding = 1, rgba8) uniform image3D t;",
     "imageStore(t, ivec3(1, 2, 3), vec4(.2))", "imageStore(t, ivec3(1, 2, 3), vec4(.2, .4, 0, 0))",
     "t[z 3][y 2][x 1][1] is 51, but 102"},
    {"image_atomics", "comp", "layout(binding = 1, r32ui) uniform uimage2D t;",
     "imageAtomicAdd(t, ivec2(1), 5)", "imageAtomicAdd(t, ivec2(1), 6)"},
    {"input_attachment", "frag",
     "layout(binding = 1, input_attachment_index = 2) uniform subpassInput t;",
     "o = subpassLoad(t)", "o = subpassLoad(t).yxzw"},
    {"multisampled_input_attachment", "frag",
     "layout(binding = 1, input_attachment_index = 0) uniform subpassInputMS t;",
     "o = subpassLoad(t, 0)", "o = subpassLoad(t, 2)"},
    {"implicit_level", "frag", "layout(binding = 1) uniform sampler2D t;",
     "o = texture(t, gl_FragCoord.xy / 16)", "o = textureLod(t, gl_FragCoord.xy / 16, 2)"},
    {"interpolation", "frag",
     "layout(location = 0) in float a; layout(location = 0, component = 1) in float b;",
     "o = vec4(a)", "o = vec4(b)"},
    {"input_block", "frag",
     "layout(location = 2) in Block { mat2 m; flat ivec2 i[2]; flat dvec3 d; };",
     "o = vec4(m[1], i[1].x, d.z)", "o = vec4(m[1], i[1].x, d.y)"},
    {"front_facing", "frag", "", "o = vec4(gl_FrontFacing)", "o = vec4(gl_FragCoord.x < 99)"},
    {"back_facing", "frag", "", "o = vec4(gl_FrontFacing)", "o = vec4(0)"},
    {"integer_output", "frag", "layout(location = 3) out uvec2 u;", "u = uvec2(1, 0xFFFFFFFE)",
     "u = uvec2(1, 0xFFFFFFFF)", "location3[y 0][x 0][sample 0][1] is 4294967294"},
    {"second_blend_source", "frag", "layout(location = 0, index = 1) out vec4 second;",
     "o = vec4(1); second = vec4(2)", "o = vec4(1); second = vec4(3)", "is 2, but 3"},
    {"depth", "frag", "", "gl_FragDepth = .25", "gl_FragDepth = .26",
     "depth[y 0][x 0][sample 0] is 0.25"},
    {"discard", "frag", "", "o = vec4(1); if (gl_FragCoord.x > 3) discard",
     "o = vec4(1); if (gl_FragCoord.x > 4) discard", "location0[y 0][x 3][sample 0][0] is nothing"},
    {"sample_mask", "frag", "", "gl_SampleMask[0] = 7", "gl_SampleMask[0] = 3", "[sample 2]"},
    {"fragment_stores", "frag", "layout(binding = 1) buffer B { uint n; };", "n += 100",
     "n += 101"},
    {"attributes", "vert", "layout(location = 3) in mat2 m; layout(location = 9) in ivec2 i;",
     "o = vec4(m[0], i)", "o = vec4(m[1], i)", "out[vertex 0].location0[0]"},
    {"clipped_position", "vert", "", "gl_Position = vec4(9, 9, 9, 1)",
     "gl_Position = vec4(9, 9, 8, 1)", "Position[2] is 9, but 8"},
    {"clip_distance", "vert", "", "gl_ClipDistance[1] = -2", "gl_ClipDistance[1] = -3",
     "ClipDistance[1] is -2"},
    {"output_struct", "vert", "struct S { dvec3 d; int i[2]; }; layout(location = 4) out S s;",
     "s.d = dvec3(1); s.i[1] = 5", "s.d = dvec3(1); s.i[1] = 6", "location7 is 5, but 6"},
    {"lost_output", "vert", "", "gl_Position = vec4(1); o = vec4(0)", "gl_Position = vec4(1)",
     "location0[0] is 0, but"},
    {"transform_feedback", "vert",
     "layout(location = 1, xfb_buffer = 0, xfb_offset = 0) out float fed;", "fed = 1", "fed = 2"},
    {"first_vertex", "vert", "", "o = vec4(gl_VertexIndex)",
     "o = vec4(gl_VertexIndex - gl_BaseVertex)"},
    {"first_instance", "vert", "", "o = vec4(gl_InstanceIndex)", "o = vec4(0)"},
};

class Resources : public DeviceTest, public testing::WithParamInterface<Access>
{
};

TEST_P(Resources, TellAccessesApart)
{
    const Access &access = GetParam();
    std::string source = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                         "#extension GL_EXT_buffer_reference : require\n"
                         "#extension GL_EXT_nonuniform_qualifier : require\n";
    source += access.stage == std::string("comp") ? "layout(binding = 0) buffer Out { vec4 o; };"
                                                  : "layout(location = 0) out vec4 o;";
    source += std::string(access.declarations) + "\nvoid main() { ";
    std::string first = glsl(access.stage, source + access.first + "; }", "vulkan1.2");
    std::string second = glsl(access.stage, source + access.second + "; }", "vulkan1.2");

    Process different = run("diff", {first, second});
    SKIP_IF_LACKING(different);
    EXPECT_TRUE(ended(different, DIFFERENT, {"(values)", access.named_in_verdict}));
    EXPECT_TRUE(ended(run("check", {"-O", first}), SAME));
}

INSTANTIATE_TEST_SUITE_P(Each, Resources, testing::ValuesIn(ACCESSES),
                         [](const auto &test) { return test.param.name; });

using Robustness = DeviceTest;

TEST_F(Robustness, AccessPastABufferStaysAwayFromItsNeighbours)
{
    exec(glsl("comp", R"(
        layout(binding = 0) buffer A { uint a[]; };
        layout(binding = 1) buffer B { uint b[]; };
        void main() { for (uint i = 4; i < 200; i++) a[i] = 1; b[0] = 7; })"),
         {buffer("0:0", Words(4)), buffer("0:1", Words(3))});
    EXPECT_EQ(dumped<uint32_t>("0-1.bin"), (Words{7, 0, 0}));
}

using Bindless = DeviceTest;

TEST_F(Bindless, AnIndexPastTheDescriptorsNeitherCrashesNorHidesALostMask)
{
    const std::string source = R"(#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) buffer B { uint at, value; } all[];
        layout(binding = 1) buffer Out { uint o; };
        void main() { o = all[(all[0].at + 0x1000000) VARIANT].value + 50; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "& 0xFFFF", ""), DIFFERENT, {"values"}));
}

TEST_F(Bindless, EachDescriptorOfAHeapHoldsItsOwnData)
{
    if (tools_are_old())
        GTEST_SKIP() << "descriptor heaps are too new";
    const std::string source = R"(#extension GL_EXT_descriptor_heap : require
        #extension GL_EXT_nonuniform_qualifier : require
        layout(descriptor_heap) uniform texture2D images[];
        layout(descriptor_heap) uniform sampler samplers[];
        layout(descriptor_heap) buffer B { vec4 o[]; } buffers[];
        void main() {
            buffers[1].o[buffers[2].o.length() - 9] =
                textureLod(sampler2D(images[VARIANT], samplers[1]), vec2(0.3), 0);
        })";
    Process same = diff_variants("comp", source, "3", "3", {}, "vulkan1.3");
    SKIP_IF_LACKING(same);
    EXPECT_TRUE(ended(same, SAME));
    EXPECT_TRUE(
        ended(diff_variants("comp", source, "3", "4", {}, "vulkan1.3"), DIFFERENT, {"heap[1]"}));
}

TEST_F(Bindless, AddressesAreCastFromScalarsAndFromPairs)
{
    const std::string source = R"(#extension GL_EXT_buffer_reference_uvec2 : require
        #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Cell { uint a, b; };
        layout(push_constant) uniform Addresses { uint64_t scalar; uvec2 pair; };
        void main() { Cell(scalar).a = 50; Cell(pair).b = VARIANT; })";
    EXPECT_TRUE(ended(diff_variants("comp", source, "50", "51"), DIFFERENT, {"values"}));
}

using OlderExtensions = DeviceTest;

TEST_F(OlderExtensions, AreRunByADeviceThatHasTheirSuccessors)
{
    std::string module = spvasm(R"(
        OpCapability Shader
        OpCapability ShaderViewportIndexLayerEXT
        OpCapability PhysicalStorageBufferAddresses
        OpExtension "SPV_EXT_shader_viewport_index_layer"
        OpExtension "SPV_EXT_physical_storage_buffer"
        OpMemoryModel PhysicalStorageBuffer64 GLSL450
        OpEntryPoint Vertex %main "main" %layer
        OpDecorate %layer BuiltIn Layer
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %int = OpTypeInt 32 1
        %five = OpConstant %int 5
        %to_output = OpTypePointer Output %int
        %layer = OpVariable %to_output Output
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpStore %layer %five
        OpReturn
        OpFunctionEnd)");
    EXPECT_TRUE(ended(run("exec", {module}), SAME, {"location29 = 5"}));
}

using ModestDevice = DeviceTest;

TEST_F(ModestDevice, IsAskedForNothingThatItLacks)
{
    offer_layer("modest_device");
    auto store = [&](const std::string &value) {
        std::string module = glsl("comp", R"(
            layout(binding = 0) buffer Out { vec4 o; };
            layout(binding = 1) uniform sampler2D image;
            void main() { o = )" + value + "; }");
        return run_program(
            {"env", "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_SPVKILN_modest_device",
             build_path("spvkiln-run"), "exec", "--validation-layer", module});
    };

    EXPECT_TRUE(ended(store("vec4(7)"), SAME, {"7 7 7 7"}));
    EXPECT_TRUE(ended(store("textureLod(image, vec2(0.3), 0)"), NOT_JUDGED, {"linear filtering"}));
}

TEST_F(ModestDevice, IsTimedRightWhenItsClockWrapsAround)
{
    offer_layer("modest_device");
    Process run = run_program(
        {"env", "VK_INSTANCE_LAYERS=VK_LAYER_SPVKILN_modest_device", build_path("spvkiln-run"),
         "exec", "--time",
         glsl("comp", "layout(binding = 0) buffer Out { uint o; }; void main() { o = 77; }")});
    if (!contains(run.err, "llvmpipe"))
        GTEST_SKIP() << "only lavapipe's tick is known to be a nanosecond";
    EXPECT_TRUE(ended(run, SAME, {"device     3.000 ms"}));
}

} // namespace
