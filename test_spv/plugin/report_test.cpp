// The keys of the report from which a host builds its pipeline.
#include "test_spv/plugin/samples.hpp"

#include <gtest/gtest.h>

static std::string report_of(const std::string &name, const std::string &source)
{
    Scratch scratch;
    return rewrite(compile_file(scratch.write(name, "#version 450\n" + source)), {}).report;
}

TEST(Report, GivesLiveBindingsWithKindsAndCounts)
{
    std::string report = report_of("a.frag", R"(
        #extension GL_EXT_nonuniform_qualifier : require
        layout(constant_id = 0) const int N = 3;
        layout(binding = 0) uniform Camera { vec4 eye; };
        layout(binding = 1) buffer Data { vec4 v; } data[N * 2];
        layout(binding = 2) uniform texture2D all[];
        layout(binding = 3) uniform sampler smoothly;
        layout(binding = 4) uniform sampler2D lut;
        layout(binding = 5, rgba8) uniform image2D target;
        layout(binding = 6) uniform samplerBuffer texels;
        layout(binding = 7, rgba8) uniform imageBuffer store;
        layout(set = 1, binding = 0, input_attachment_index = 0) uniform subpassInput below;
        layout(binding = 9) uniform sampler unused;
        layout(location = 0) out vec4 color;
        void main() {
            color = subpassLoad(below) + data[1].v + texture(lut, eye.xy) + texelFetch(texels, 0) +
                    texture(sampler2D(all[int(eye.x)], smoothly), eye.xy) +
                    imageLoad(target, ivec2(0)) + imageLoad(store, 0);
        })");
    for (
        const char *part : {
            R"({"name": "Camera", "set": 0, "binding": 0, "kind": "uniform_buffer", "count": 1, "stages": ["fragment"]})",
            R"(1, "kind": "storage_buffer", "count": 6)",
            R"(2, "kind": "sampled_image", "count": 0)",
            R"(3, "kind": "sampler")",
            R"(4, "kind": "combined_image_sampler")",
            R"(5, "kind": "storage_image")",
            R"(6, "kind": "uniform_texel_buffer")",
            R"(7, "kind": "storage_texel_buffer")",
            R"("set": 1, "binding": 0, "kind": "input_attachment")",
            R"("push_constants": null)",
            R"("workgroup_size": null)",
        })
        EXPECT_HOLDS(report, part);
    EXPECT_FALSE(contains(report, "unused"));
}

TEST(Report, JoinsTheStagesThatUseABinding)
{
    std::string text = replaced(sample_text, "OpExecutionMode",
                                "OpEntryPoint Vertex %main \"a\\\"b\"\nOpExecutionMode");
    std::string report = rewrite(assemble(text), {}).report;
    EXPECT_HOLDS(report, R"("count": 1, "stages": ["vertex", "compute"]}],)");
    EXPECT_HOLDS(report, R"({"name": "a\"b", "stage": "vertex")");
}

TEST(Report, GivesWorkgroupSizesPushConstantsAndDefaults)
{
    std::string report = report_of("a.comp", R"(
        layout(local_size_x = 8, local_size_x_id = 7, local_size_y = 2) in;
        layout(constant_id = 0) const int LOW = -3;
        layout(constant_id = 1) const bool ON = true;
        layout(constant_id = 2) const float HALF = 0.5;
        layout(constant_id = 3) const double FAR = 1e300lf;
        layout(constant_id = 4) const float ENDLESS = 1.0 / 0.0;
        layout(push_constant) uniform Push { layout(offset = 16) float a; vec3 b[LOW + 5]; };
        shared double sum;
        void main() { sum = ON ? a + HALF + ENDLESS : FAR; })");
    for (const char *part : {
             R"("workgroup_size": [8, 2, 1], "workgroup_size_ids": [7, null, null])",
             R"("push_constants": {"offset": 16, "size": 44, "stages": ["compute"]})",
             R"({"name": "LOW", "id": 0, "type": "int32", "default": -3})",
             R"("id": 1, "type": "bool", "default": true})",
             R"("id": 2, "type": "float32", "default": 0.5})",
             R"("id": 3, "type": "float64", "default": 1.0000000000000001e+300})",
             R"("id": 4, "type": "float32", "default": null})",
         })
        EXPECT_HOLDS(report, part);
}

TEST(Report, GivesInputsAndOutputsByMember)
{
    std::string report = report_of("a.geom", R"(
        layout(points) in;
        layout(points, max_vertices = 1) out;
        layout(location = 0) in mat3 basis[];
        layout(location = 3, component = 2) in uvec2 ids[];
        layout(location = 1) out Block { dvec3 wide[2]; float after; } block;
        void main() { block.after = basis[0][0].x; gl_Position = vec4(0); EmitVertex(); })");
    for (
        const char *part : {
            R"({"name": "basis", "builtin": null, "location": 0, "location_count": 3, "component": 0, "type": "float32", "component_count": 3})",
            R"("location": 3, "location_count": 1, "component": 2, "type": "uint32", "component_count": 2})",
            R"("wide", "builtin": null, "location": 1, "location_count": 4,)",
            R"("after", "builtin": null, "location": 5,)",
            R"("gl_Position", "builtin": 0, "location": null,)",
        })
        EXPECT_HOLDS(report, part);
}

TEST(Report, HasNullsForAModuleThatCannotBeRead)
{
    Words module = sample();
    module.insert(module.end() - 2, 1U << 16 | 16000);
    EXPECT_HOLDS(rewrite(module, {"-O"}).report, R"("bindings": null)");
}
