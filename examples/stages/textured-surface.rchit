// The closest-hit shader of path-tracer.rgen: fetches a triangle through the buffer addresses in its
// shader record, interpolates its vertices, and applies the material's textures.
#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require

struct Surface {
    vec3 normal;
    float distance;
    vec3 albedo;
    vec3 emission;
};

struct Vertex {
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Material {
    vec3 albedo;
    int albedo_map; // negative for none, as is the next
    vec3 emission;
    int normal_map;
};

layout(buffer_reference, std430) readonly buffer Vertices { Vertex at[]; };
layout(buffer_reference, std430) readonly buffer Indices { uint at[]; };
layout(shaderRecordEXT, std430) buffer Mesh {
    Vertices vertices;
    Indices indices;
    uint first_material;
} mesh;
layout(set = 1, binding = 0, std430) readonly buffer Materials { Material materials[]; };
layout(set = 1, binding = 1) uniform sampler2D maps[16];

layout(location = 0) rayPayloadInEXT Surface surface;
hitAttributeEXT vec2 barycentrics;

Vertex interpolate()
{
    vec3 weights = vec3(1 - barycentrics.x - barycentrics.y, barycentrics);
    Vertex sum = Vertex(vec3(0), vec4(0), vec2(0));
    for (int corner = 0; corner < 3; corner++) {
        Vertex v = mesh.vertices.at[mesh.indices.at[3 * gl_PrimitiveID + corner] & 0xFF];
        sum.normal += weights[corner] * v.normal;
        sum.tangent += weights[corner] * v.tangent;
        sum.uv += weights[corner] * v.uv;
    }
    return sum;
}

void main()
{
    Vertex v = interpolate();
    Material material = materials[mesh.first_material + gl_GeometryIndexEXT];
    float level = log2(1 + gl_HitTEXT / 8);
    vec3 normal = normalize(v.normal * mat3(gl_WorldToObjectEXT));
    if (material.normal_map >= 0) {
        vec3 tangent = normalize(mat3(gl_ObjectToWorldEXT) * v.tangent.xyz);
        vec3 bump = 2 * textureLod(maps[nonuniformEXT(material.normal_map)], v.uv, level).xyz - 1;
        normal = normalize(mat3(tangent, v.tangent.w * cross(normal, tangent), normal) * bump);
    }
    surface.normal = normal;
    surface.distance = gl_HitTEXT;
    surface.albedo = material.albedo;
    if (material.albedo_map >= 0)
        surface.albedo *= textureLod(maps[nonuniformEXT(material.albedo_map)], v.uv, level).rgb;
    surface.emission = gl_HitKindEXT == gl_HitKindFrontFacingTriangleEXT ? material.emission : vec3(0);
}
