// Frustum and size culling with level-of-detail selection; writes one indirect draw per instance.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

#include "include/camera.glsl"
#include "include/math.glsl"

layout(local_size_x = 64) in;

const uint MAX_LODS = 4u;
const uint MESH_COUNT = 16u;
const uint INSTANCE_HIDDEN = 1u;
const uint INSTANCE_ALWAYS_VISIBLE = 2u;

struct Sphere {
    vec3 center;
    float radius;
};

struct Lod {
    uint firstIndex;
    uint indexCount;
    float error;
};

struct Mesh {
    Sphere bounds;
    int vertexOffset;
    uint lodCount;
    Lod lods[MAX_LODS];
};

struct Instance {
    vec3 position;
    float scale;
    vec4 orientation;
    uint meshAndFlags;
};

struct DrawCommand {
    uint indexCount;
    uint instanceCount;
    uint firstIndex;
    int vertexOffset;
    uint firstInstance;
};

layout(push_constant) uniform Settings {
    vec4 planes[6];
    float smallestPixels;
    float lodPixels;
} settings;
layout(set = 1, binding = 0, std430) readonly buffer Meshes { Mesh meshes[MESH_COUNT]; };
layout(set = 1, binding = 1, std430) readonly buffer Instances { Instance instances[]; };
layout(set = 1, binding = 2, std430) writeonly buffer Draws { DrawCommand draws[]; };
layout(set = 1, binding = 3, std430) buffer Statistics {
    uint visibleInstances;
    uint visibleTriangles;
};

uint meshIndex(Instance instance) { return (instance.meshAndFlags & 0xFFFFu) % MESH_COUNT; }
bool hasFlag(Instance instance, uint flag) { return ((instance.meshAndFlags >> 16) & flag) != 0u; }

vec3 rotate(vec4 q, vec3 v)
{
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

Sphere worldBounds(Instance instance, Mesh mesh)
{
    Sphere sphere;
    sphere.center = rotate(instance.orientation, mesh.bounds.center) * instance.scale + instance.position;
    sphere.radius = abs(mesh.bounds.radius * instance.scale);
    return sphere;
}

bool insideFrustum(Sphere sphere)
{
    bool inside = true;
    [[unroll]] for (int i = 0; i < 6; ++i)
        inside = inside && dot(settings.planes[i], vec4(sphere.center, 1.0)) > -sphere.radius;
    return inside;
}

float pixelsPerUnit(Sphere sphere)
{
    float range = max(length(sphere.center - camera.position) - sphere.radius, EPSILON);
    return abs(camera.projection[1][1] * camera.viewportSize.y) * 0.5 / range;
}

bool isVisible(Instance instance, Sphere sphere)
{
    if (hasFlag(instance, INSTANCE_ALWAYS_VISIBLE))
        return true;
    if (hasFlag(instance, INSTANCE_HIDDEN) || !insideFrustum(sphere))
        return false;
    return 2.0 * sphere.radius * pixelsPerUnit(sphere) >= settings.smallestPixels;
}

Lod selectLod(Mesh mesh, Sphere sphere, float scale)
{
    uint chosen = 0u;
    for (uint i = 1u; i < min(mesh.lodCount, MAX_LODS); ++i) {
        if (mesh.lods[i].error * scale * pixelsPerUnit(sphere) < settings.lodPixels)
            chosen = i;
    }
    return mesh.lods[chosen];
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= uint(instances.length()) || index >= uint(draws.length()))
        return;

    Instance instance = instances[index];
    Mesh mesh = meshes[meshIndex(instance)];
    Sphere sphere = worldBounds(instance, mesh);

    DrawCommand draw = DrawCommand(0u, 0u, 0u, 0, index);
    if (isVisible(instance, sphere)) {
        Lod lod = selectLod(mesh, sphere, instance.scale);
        draw.indexCount = lod.indexCount;
        draw.instanceCount = 1u;
        draw.firstIndex = lod.firstIndex;
        draw.vertexOffset = mesh.vertexOffset;
        atomicAdd(visibleInstances, 1u);
        atomicAdd(visibleTriangles, lod.indexCount / 3u);
    }
    draws[index] = draw;
}
