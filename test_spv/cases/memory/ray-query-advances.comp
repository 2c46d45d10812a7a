// A ray query's answers change as it proceeds, and the query stays a variable.
// env: vulkan1.2
// flags: -O
// COUNT-2: OpRayQueryProceedKHR
// COUNT-2: OpRayQueryGetIntersectionTKHR
#version 460
#extension GL_EXT_ray_query : require
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 0) uniform accelerationStructureEXT scene;
void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0.0, vec3(1), 9.0);
    rayQueryProceedEXT(query);
    float first = rayQueryGetIntersectionTEXT(query, true);
    rayQueryProceedEXT(query);
    dst[0] = uint(rayQueryGetIntersectionTEXT(query, true) - first);
}
