// Soft shadows by ray queries, with alpha-tested foliage and analytic spheres.
#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 4, local_size_y = 4) in;

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) uniform Light { vec3 direction; float spread; float alpha_cutoff; } light;
layout(binding = 2) uniform sampler2D positions;
layout(binding = 3) uniform sampler2D foliage;
layout(binding = 4, r32f) writeonly uniform image2D visibility;

bool hits_unit_sphere(vec3 origin, vec3 direction, out float t)
{
    t = -dot(origin, direction) / dot(direction, direction);
    return t > 0.01 && t < 50 && length(origin + t * direction) < 1;
}

bool is_blocked(vec3 origin, vec3 direction)
{
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsTerminateOnFirstHitEXT, 0xFF, origin, 0.01, direction, 50);
    while (rayQueryProceedEXT(query)) {
        float t;
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
            vec2 uv = rayQueryGetIntersectionBarycentricsEXT(query, false);
            if (textureLod(foliage, uv, 0).a > light.alpha_cutoff)
                rayQueryConfirmIntersectionEXT(query);
        } else if (hits_unit_sphere(rayQueryGetIntersectionObjectRayOriginEXT(query, false),
                                    rayQueryGetIntersectionObjectRayDirectionEXT(query, false), t)) {
            rayQueryGenerateIntersectionEXT(query, t);
        }
    }
    return rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec3 position = texelFetch(positions, pixel, 0).xyz;
    float lit = 0;
    for (int i = 0; i < 4; i++) {
        vec3 jitter = vec3(i & 1, 0.5, i >> 1) - 0.5;
        if (!is_blocked(position, normalize(light.direction + light.spread * jitter)))
            lit += 0.25;
    }
    imageStore(visibility, pixel, vec4(lit));
}
