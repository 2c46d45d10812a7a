// Every output of a tessellation, geometry, mesh, task or ray-tracing shader reaches the
// comparison, and every input holds data that tells it from the others. So does the scene of a ray
// query.
#include "test_spv/runner/device_test.hpp"

namespace
{

struct Fault {
    const char *name, *stage, *source, *right, *wrong, *verdict;
};

const char *const CONTROL = R"(
    layout(vertices = 4) out;
    layout(location = 0) in vec2 a[];
    layout(location = 0) out vec2 o[];
    layout(location = 1) patch out int p;
    #define I gl_InvocationID
    void main() { VARIANT; })";

const char *const EVALUATION = R"(
    layout(quads, fractional_odd_spacing) in;
    layout(location = 0) in vec2 a[];
    layout(location = 1) patch in vec2 p;
    layout(location = 0) out vec2 o;
    void main() { VARIANT; })";

const char *const GEOMETRY = R"(
    layout(lines_adjacency, invocations = 2) in;
    layout(line_strip, max_vertices = 3) out;
    layout(location = 0) in vec2 a[];
    layout(location = 0) out vec2 o;
    void main() { o = a[0]; EmitVertex(); VARIANT; EmitVertex(); })";

const char *const MESH = R"(#extension GL_EXT_mesh_shader : require
    layout(local_size_x = 4) in;
    layout(triangles, max_vertices = 4, max_primitives = 6) out;
    layout(location = 0) out vec2 o[];
    layout(location = 1) perprimitiveEXT out int p[];
    taskPayloadSharedEXT vec2 payload[4];
    #define I gl_LocalInvocationIndex
    void main() { SetMeshOutputsEXT(4, 6); VARIANT; })";

const char *const TASK = R"(#extension GL_EXT_mesh_shader : require
    layout(local_size_x = 4) in;
    taskPayloadSharedEXT uint payload[4];
    #define I gl_LocalInvocationIndex
    void main() { uint z = 1; VARIANT; EmitMeshTasksEXT(1, 2, z); })";

const char *const RAY_QUERY = R"(#extension GL_EXT_ray_query : require
    #extension GL_EXT_ray_flags_primitive_culling : require
    layout(primitive_culling);
    layout(binding = 0) uniform accelerationStructureEXT scenes[2];
    layout(binding = 1) buffer Ray { vec3 direction; float result; };
    rayQueryEXT q;
    float trace(int scene, uint flags) {
        rayQueryInitializeEXT(q, scenes[scene], flags, 0xFF, vec3(0), 0, direction, 100);
        float candidates = 0;
        while (rayQueryProceedEXT(q))
            candidates += rayQueryGetIntersectionTypeEXT(q, false) == 0 ? 100 : 1000;
        bool hits = rayQueryGetIntersectionTypeEXT(q, true) != 0;
        return candidates + (hits ? rayQueryGetIntersectionTEXT(q, true) : 0);
    }
    void main() { result = trace(VARIANT); })";

const char *const GENERATION = R"(#extension GL_EXT_ray_tracing : require
    layout(binding = 0) uniform accelerationStructureEXT scenes[2];
    layout(binding = 1) buffer Results { float results[]; };
    layout(shaderRecordEXT) buffer Record { vec3 from, to; };
    struct Hit { bool is_last; float t; };
    layout(location = 0) rayPayloadEXT Hit hit;
    layout(location = 1) callableDataEXT dvec2 data;
    #define TRACE(scene, miss, origin) \
        traceRayEXT(scenes[scene], 0, 0xFF, 0, 0, miss, origin, 0, to, 9, 0)
    #define RESULT results[gl_LaunchIDEXT.x + gl_LaunchIDEXT.y * gl_LaunchSizeEXT.x]
    void main() { VARIANT; })";

const char *const HIT = R"(#extension GL_EXT_ray_tracing : require
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(location = 0) rayPayloadInEXT vec3 payload;
    hitAttributeEXT vec2 weights;
    void main() { VARIANT; })";

const char *const INTERSECTION = R"(#extension GL_EXT_ray_tracing : require
    hitAttributeEXT vec3 normal;
    void main() { normal = gl_ObjectRayOriginEXT; VARIANT; })";

const char *const MISS = R"(#extension GL_EXT_ray_tracing : require
    layout(shaderRecordEXT) buffer Record { float sky[]; };
    layout(location = 0) rayPayloadInEXT vec3 payload;
    void main() { VARIANT; })";

const Fault faults[] = {
    {"generation_scene", "rgen", GENERATION, "TRACE(0, 0, from)", "TRACE(1, 0, from)", "scene"},
    {"generation_payload", "rgen", GENERATION, "hit.t = 1; TRACE(0, 0, to)", "TRACE(0, 0, to)",
     "events[0].payload.1"},
    {"generation_reply", "rgen", GENERATION,
     "do TRACE(0, 0, to); while (!hit.is_last); RESULT = hit.t",
     "TRACE(0, 0, to); RESULT = hit.t; while (!hit.is_last) TRACE(0, 0, to)", "results"},
    {"generation_call", "rgen", GENERATION, "for (int i = 0; i < 40; i++) executeCallableEXT(0, 1)",
     "for (int i = 0; i < 41; i++) executeCallableEXT(0, 1)", "events[31].number"},
    {"closest_hit_box", "rchit", HIT, "payload.xy = weights",
     "payload.xy = gl_HitKindEXT < 128 ? weights.yx : weights", "payload[0]"},
    {"closest_hit_transform", "rchit", HIT, "payload = mat3(gl_ObjectToWorldEXT) * payload",
     "payload = payload * mat3(gl_ObjectToWorldEXT)", "payload[0]"},
    {"closest_hit_recursion", "rchit", HIT,
     "traceRayEXT(scene, 0, 1, 0, 0, 0, payload, 0, vec3(1), gl_HitTEXT, 0)",
     "traceRayEXT(scene, 0, 1, 0, 0, 0, payload, 0, vec3(1), gl_RayTminEXT, 0)", "t_max"},
    {"closest_hit_own_attributes", "rchit",
     "#extension GL_EXT_ray_tracing : require\n"
     "hitAttributeEXT ivec4 a; layout(binding = 0) buffer B { int o; };"
     "void main() { o = VARIANT; }",
     "a.z", "a.w", "0:0"},
    {"any_hit_ignores", "rahit", HIT, "if (weights.x < 0.3) ignoreIntersectionEXT",
     "if (weights.y < 0.3) ignoreIntersectionEXT", "opcode"},
    {"any_hit_terminates", "rahit", HIT, "payload.x += 1; terminateRayEXT", "payload.x += 1",
     "opcode"},
    {"intersection_attributes", "rint", INTERSECTION,
     "if (reportIntersectionEXT(1, 0)) normal.z = gl_PrimitiveID; reportIntersectionEXT(2, 0)",
     "if (reportIntersectionEXT(1, 0)) normal.z = 0; reportIntersectionEXT(2, 0)", "attributes[2]"},
    {"miss_record", "rmiss", MISS, "payload.y += sky[gl_LaunchIDEXT.y]", "payload.y += sky[0]",
     "rays[4].payload[1]"},
    {"callable_data", "rcall",
     "#extension GL_EXT_ray_tracing : require\n"
     "layout(location = 0) callableDataInEXT int d[2]; void main() { if (d[0] == 77) VARIANT; }",
     "d[1]++", "d[1]--", "payload.1"},
    {"callable_type", "rcall",
     "#extension GL_EXT_ray_tracing : require\n"
     "layout(location = 0) callableDataInEXT int d[VARIANT]; void main() { d[0] = 9; }",
     "2", "1", "another type"},
    {"ray_scene", "comp", RAY_QUERY, "0, gl_RayFlagsOpaqueEXT", "1, gl_RayFlagsOpaqueEXT",
     "result"},
    {"ray_opaque_triangles", "comp", RAY_QUERY, "0, 0", "0, gl_RayFlagsCullOpaqueEXT", "result"},
    {"ray_other_triangles", "comp", RAY_QUERY, "0, 0", "0, gl_RayFlagsOpaqueEXT", "result"},
    {"ray_boxes", "comp", RAY_QUERY, "0, 0", "0, gl_RayFlagsSkipAABBEXT", "result"},
    {"mesh_vertex", "mesh", MESH, "o[I] = payload[I]", "o[I] = payload[min(I, 2)]",
     "mesh[3].location0"},
    {"mesh_primitive", "mesh", MESH, "if (I == 1) p[5] = int(gl_WorkGroupID.x)",
     "if (I == 1) p[5] = 0", "[workgroup 1].mesh[5].location1"},
    {"mesh_indices", "mesh", MESH, "gl_PrimitiveTriangleIndicesEXT[I] = uvec3(0, 1, 2)",
     "gl_PrimitiveTriangleIndicesEXT[I] = uvec3(0, 1, 3)", "IndicesEXT[2]"},
    {"mesh_culling", "mesh", MESH, "gl_MeshPrimitivesEXT[I].gl_CullPrimitiveEXT = I == gl_DrawID",
     "gl_MeshPrimitivesEXT[I].gl_CullPrimitiveEXT = false", "mesh[1].CullPrimitiveEXT"},
    {"task_payload", "task", TASK, "payload[I] = I", "payload[I] = I % 3", "payload.3"},
    {"task_counts", "task", TASK, "z = 3", "z = 4", "counts[2]"},
    {"control_vertex", "tesc", CONTROL, "o[I] = a[I]", "o[I] = a[min(I, 2)]",
     "vertices[3].location0"},
    {"control_patch", "tesc", CONTROL, "if (I == 3) p = gl_PrimitiveID", "if (I == 3) p = 0",
     "[primitive 1].patch.location1"},
    {"control_position", "tesc", CONTROL, "gl_out[I].gl_Position = gl_in[I].gl_Position",
     "gl_out[I].gl_Position = gl_in[I].gl_Position.xywz", "Position[2]"},
    {"control_level_of_a_dropped_patch", "tesc", CONTROL, "gl_TessLevelOuter[I] = -1",
     "gl_TessLevelOuter[I] = -1 - I / 3", "TessLevelOuter[3]"},
    {"control_inner_level", "tesc", CONTROL, "gl_TessLevelInner[1] = a[0].x",
     "gl_TessLevelInner[1] = a[0].y", "TessLevelInner[1]"},
    {"evaluation_vertex", "tese", EVALUATION, "o = a[15]", "o = a[14]", "location0"},
    {"evaluation_patch", "tese", EVALUATION, "o = p", "o = p.yx", "location0"},
    {"evaluation_coordinates", "tese", EVALUATION, "gl_Position = gl_TessCoord.xyxy",
     "gl_Position = gl_TessCoord.xyxx", "Position[3]"},
    {"evaluation_level", "tese", EVALUATION, "o = vec2(gl_TessLevelOuter[1])",
     "o = vec2(gl_TessLevelInner[0])", "location0"},
    {"evaluation_winding", "tese",
     "layout(triangles, point_mode, VARIANT) in; void main() { gl_Position = gl_in[1].gl_Position; "
     "}",
     "cw", "ccw", "VertexOrderCw has changed"},
    {"geometry_vertex", "geom", GEOMETRY, "o = a[3]", "o = a[2]", "[vertex 1].location0"},
    {"geometry_invocation", "geom", GEOMETRY, "o = a[gl_InvocationID]", "o = a[0]",
     "[invocation 1]"},
    {"geometry_strip", "geom", GEOMETRY, "EndPrimitive()", "", "starts_strip"},
    {"geometry_extra_vertex", "geom", GEOMETRY, "", "EmitVertex()", "[vertex 2]"},
    {"geometry_store_after_emitting", "geom", GEOMETRY, "o = a[0]", "", "[vertex 1].location0"},
    {"geometry_primitive_id", "geom", GEOMETRY, "gl_PrimitiveID = gl_PrimitiveIDIn",
     "gl_PrimitiveID = 0", "PrimitiveId"},
    {"geometry_layer", "geom", GEOMETRY, "gl_Layer = 1", "gl_Layer = 2", "location29"},
    {"geometry_stream", "geom",
     "layout(points) in; layout(points, max_vertices = 1) out; void main() { "
     "EmitStreamVertex(VARIANT); }",
     "0", "1", "stream"},
};

struct Stages : DeviceTest, testing::WithParamInterface<Fault> {
};

// Values are called different only once the original has agreed with itself.
TEST_P(Stages, AFaultIsNoticed)
{
    const Fault &fault = GetParam();
    Process diff =
        diff_variants(fault.stage, fault.source, fault.right, fault.wrong, {}, "vulkan1.2");
    SKIP_IF_LACKING(diff);
    EXPECT_TRUE(ended(diff, DIFFERENT, {fault.verdict}));
}

INSTANTIATE_TEST_SUITE_P(Each, Stages, testing::ValuesIn(faults),
                         [](const auto &each) { return each.param.name; });

using Payloads = DeviceTest;

TEST_F(Payloads, BooleansAndNarrowNumbersThatStayAsTheyWereAreNoOutput)
{
    const std::string source = R"(#extension GL_EXT_ray_tracing : require
        #extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
        layout(location = 0) rayPayloadInEXT struct { bool is_lit; int16_t depth; } payload;
        void main() { VARIANT; })";
    Process diff =
        diff_variants("rmiss", source, "if (gl_LaunchIDEXT.x > 99) payload.is_lit = true", "",
                      {"--search=0"}, "vulkan1.2");
    SKIP_IF_LACKING(diff);
    EXPECT_TRUE(ended(diff, NOT_JUDGED, {"(nothing observed)"}));
}

using Geometry = DeviceTest;

TEST_F(Geometry, AShaderThatEmitsNothingDoesNotHangAfterOneThatDoes)
{
    const std::string head = "layout(triangles) in; layout(triangle_strip, max_vertices = 5) out;"
                             "void main() { gl_Position = gl_in[0].gl_Position;";
    std::string emits = glsl("geom", head + "EmitVertex(); EmitVertex(); EmitVertex(); }");
    std::string silent = glsl("geom", head + "}");
    EXPECT_TRUE(
        ended(run("check", {"-O", "--verbose", emits, silent}), SAME, {"(nothing observed)"}));
}

using StageExamples = DeviceTest;

TEST_F(StageExamples, EachIsTheSameAfterOptimizing)
{
    Strings names = files_under(source_path("examples/stages"));
    ASSERT_FALSE(names.empty());
    for (const std::string &name : names) {
        Words module = compile_file(source_path("examples/stages/" + name), "vulkan1.2");
        Process check = run(
            "check", {"-O", "--min-coverage=90", scratch.write(name + ".spv", bytes_of(module))});
        SKIP_IF_LACKING(check);
        EXPECT_TRUE(ended(check, SAME)) << name;
    }
}

} // namespace
