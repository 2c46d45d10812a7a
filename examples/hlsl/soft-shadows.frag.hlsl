// Percentage-closer soft shadows for a spot light: search for blockers, then filter by the penumbra.
#include "include/common.hlsli"

#define SEARCH_TAPS 6
#define FILTER_TAPS 12

struct ShadowSettings {
    float4x4 worldToLight;
    float4 atlasRectangle;
    float lightSize;
    float depthBias;
    float strength;
    float fadeDistance;
};

struct Blockers {
    float averageDepth;
    int count;
};

[[vk::binding(0, 1)]] cbuffer ShadowConstants { ShadowSettings Shadow; };
[[vk::binding(1, 1)]] Texture2D<float> SceneDepth;
[[vk::binding(2, 1)]] Texture2D<float> ShadowAtlas;
[[vk::binding(3, 1)]] SamplerState PointSampler;

float2 SpiralTap(int index, int count)
{
    const float goldenAngle = PI * (3 - sqrt(5.0));
    float radius = sqrt((index + 0.5) / count);
    float sine, cosine;
    sincos(index * goldenAngle, sine, cosine);
    return radius * float2(cosine, sine);
}

float2 Rotate(float2 v, float2 turn)
{
    return float2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}

float2 PixelTurn(uint2 pixel)
{
    float angle = ((pixel.x & 3) * 4 + (pixel.y & 3)) * (2 * PI / 16);
    return float2(cos(angle), sin(angle));
}

float DepthAt(float2 uv)
{
    float2 inAtlas = saturate(uv) * Shadow.atlasRectangle.zw + Shadow.atlasRectangle.xy;
    return ShadowAtlas.SampleLevel(PointSampler, inAtlas, 0);
}

Blockers FindBlockers(float3 receiver, float2 turn)
{
    Blockers blockers = {0, 0};
    [unroll] for (int i = 0; i < SEARCH_TAPS; i++) {
        float2 offset = Rotate(SpiralTap(i, SEARCH_TAPS), turn) * Shadow.lightSize;
        float depth = DepthAt(receiver.xy + offset);
        [flatten] if (depth < receiver.z) {
            blockers.averageDepth += depth;
            blockers.count++;
        }
    }
    blockers.averageDepth /= max(blockers.count, 1);
    return blockers;
}

float Filter(float3 receiver, float2 turn, float radius)
{
    float lit = 0;
    [unroll] for (int i = 0; i < FILTER_TAPS; i++) {
        float2 offset = Rotate(SpiralTap(i, FILTER_TAPS), turn) * radius;
        lit += saturate((DepthAt(receiver.xy + offset) - receiver.z) * 40 + 1);
    }
    return lit / FILTER_TAPS;
}

float SoftShadow(float3 world, uint2 pixel)
{
    float3 receiver = Project(Shadow.worldToLight, world);
    if (any(abs(receiver.xy) > 1))
        return 1;
    receiver.xy = ClipToUV(receiver.xy);
    receiver.z -= Shadow.depthBias;

    Blockers blockers = FindBlockers(receiver, PixelTurn(pixel));
    if (blockers.count == 0)
        return 1;
    if (blockers.count == SEARCH_TAPS)
        return 0;
    float penumbra = SafeDivide(receiver.z - blockers.averageDepth, blockers.averageDepth);
    return Filter(receiver, PixelTurn(pixel), saturate(penumbra) * Shadow.lightSize);
}

float4 main(FullscreenInput input) : SV_Target0
{
    float depth = SceneDepth.SampleLevel(PointSampler, input.uv, 0);
    float lit = SoftShadow(WorldFromDepth(input.uv, depth), uint2(input.position.xy));
    float fade = saturate(SafeDivide(LinearDepth(depth), Shadow.fadeDistance) * 4 - 3);
    lit = lerp(lerp(1, lit, Shadow.strength), 1, fade);
    return float4(lit.xxx, 1);
}
