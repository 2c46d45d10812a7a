// Tiled light culling: each workgroup finds its tile's depth range and marks the lights that reach it.
#include "include/common.hlsli"

#define TILE_SIZE 8
#define MAX_LIGHTS 128
#define MASK_WORDS (MAX_LIGHTS / 32)
#define LIGHT_POINT 0
#define LIGHT_SPOT 1

struct Plane {
    float3 normal;
    float offset;
};

struct Frustum {
    Plane sides[4];
    float nearDepth;
    float farDepth;
};

struct Sphere {
    float3 center;
    float radius;
};

struct LightBounds {
    float3 position;
    float range;
    float3 direction;
    uint typeAndAngle;
};

[[vk::binding(0, 1)]] Texture2D<float> SceneDepth;
[[vk::binding(1, 1)]] StructuredBuffer<LightBounds> Lights;
[[vk::binding(2, 1)]] RWByteAddressBuffer TileMasks;

groupshared uint NearestBits;
groupshared uint FarthestBits;
groupshared uint Mask[MASK_WORDS];

float3 CornerDirection(uint2 pixel)
{
    float2 clipXY = UVToClip(pixel * View.screenSizeAndInverse.zw);
    return float3(clipXY * View.depthParameters.zw, 1);
}

Plane PlaneThroughEye(float3 a, float3 b)
{
    Plane plane;
    plane.normal = SafeNormalize(cross(a, b));
    plane.offset = 0;
    return plane;
}

Frustum TileFrustum(uint2 tile)
{
    float3 corners[4];
    corners[0] = CornerDirection((tile + uint2(0, 0)) * TILE_SIZE);
    corners[1] = CornerDirection((tile + uint2(1, 0)) * TILE_SIZE);
    corners[2] = CornerDirection((tile + uint2(1, 1)) * TILE_SIZE);
    corners[3] = CornerDirection((tile + uint2(0, 1)) * TILE_SIZE);

    Frustum frustum;
    [unroll] for (uint i = 0; i < 4; i++)
        frustum.sides[i] = PlaneThroughEye(corners[i], corners[(i + 1) & 3]);
    frustum.nearDepth = asfloat(NearestBits);
    frustum.farDepth = asfloat(FarthestBits);
    return frustum;
}

Sphere BoundingSphere(LightBounds light)
{
    Sphere sphere = {light.position, abs(light.range)};
    if (Bits(light.typeAndAngle, 0, 1) == LIGHT_SPOT) {
        float cosine = Bits(light.typeAndAngle, 16, 16) / 65535.0;
        bool isWide = cosine < sqrt(0.5);
        float along = isWide ? cosine : 0.5 / max(cosine, SMALL);
        sphere.center += light.direction * sphere.radius * along;
        sphere.radius *= isWide ? sqrt(1 - cosine * cosine) : along;
    }
    sphere.center = mul(View.worldToView, float4(sphere.center, 1)).xyz;
    return sphere;
}

bool Touches(Frustum frustum, Sphere sphere)
{
    if (sphere.center.z + sphere.radius < frustum.nearDepth ||
        sphere.center.z - sphere.radius > frustum.farDepth)
        return false;
    [unroll] for (uint i = 0; i < 4; i++) {
        if (dot(frustum.sides[i].normal, sphere.center) + frustum.sides[i].offset > sphere.radius)
            return false;
    }
    return true;
}

[numthreads(TILE_SIZE, TILE_SIZE, 1)]
void main(uint3 tile : SV_GroupID, uint3 pixel : SV_DispatchThreadID, uint thread : SV_GroupIndex)
{
    if (thread == 0) {
        NearestBits = 0x7F7FFFFF;
        FarthestBits = 0;
    }
    if (thread < MASK_WORDS)
        Mask[thread] = 0;
    GroupMemoryBarrierWithGroupSync();

    uint depthBits = asuint(LinearDepth(SceneDepth.Load(int3(pixel.xy, 0))));
    InterlockedMin(NearestBits, depthBits);
    InterlockedMax(FarthestBits, depthBits);
    GroupMemoryBarrierWithGroupSync();

    Frustum frustum = TileFrustum(tile.xy);
    for (uint i = thread; i < MAX_LIGHTS; i += TILE_SIZE * TILE_SIZE) {
        if (Touches(frustum, BoundingSphere(Lights[i])))
            InterlockedOr(Mask[i / 32], 1u << (i % 32));
    }
    GroupMemoryBarrierWithGroupSync();

    if (thread < MASK_WORDS) {
        uint tileIndex = tile.y * DivideRoundingUp(1920, TILE_SIZE) + tile.x;
        TileMasks.Store((tileIndex * MASK_WORDS + thread) * 4, Mask[thread]);
    }
}
