// Temporal anti-aliasing: reproject the history, clip it to the neighbourhood's variance, and blend.
#include "include/common.hlsli"

struct Neighborhood {
    float3 center;
    float3 filtered;
    float3 mean;
    float3 deviation;
};

[[vk::binding(0, 1)]] Texture2D CurrentColor;
[[vk::binding(1, 1)]] Texture2D HistoryColor;
[[vk::binding(2, 1)]] Texture2D<float> SceneDepth;
[[vk::binding(3, 1)]] SamplerState LinearSampler;
[[vk::binding(4, 1)]] cbuffer TemporalConstants {
    float2 Jitter;
    float Feedback;
    float ClipWidth;
    uint ResetHistory;
};

static const int2 Offsets[9] = {
    int2(-1, -1), int2(0, -1), int2(1, -1), int2(-1, 0), int2(0, 0),
    int2(1, 0), int2(-1, 1), int2(0, 1), int2(1, 1),
};

float3 ToYCoCg(float3 rgb)
{
    return float3(dot(rgb, float3(0.25, 0.5, 0.25)), dot(rgb, float3(0.5, 0, -0.5)),
                  dot(rgb, float3(-0.25, 0.5, -0.25)));
}

float3 FromYCoCg(float3 c)
{
    return float3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z);
}

float4 FetchHistory(float u, float v)
{
    return float4(HistoryColor.SampleLevel(LinearSampler, float2(u, v), 0).rgb, 1);
}

float3 FetchCurrent(float2 uv, int2 offset)
{
    return CurrentColor.SampleLevel(LinearSampler, uv + offset * View.screenSizeAndInverse.zw, 0).rgb;
}

Neighborhood Gather(float2 uv)
{
    Neighborhood n = (Neighborhood)0;
    float3 squares = 0;
    float totalWeight = 0;
    [unroll] for (int i = 0; i < 9; i++) {
        float3 color = ToYCoCg(FetchCurrent(uv, Offsets[i]));
        float weight = exp(-2.29 * dot(float2(Offsets[i]), float2(Offsets[i])));
        if (i == 4)
            n.center = color;
        n.filtered += color * weight;
        n.mean += color;
        squares += color * color;
        totalWeight += weight;
    }
    n.filtered /= totalWeight;
    n.mean /= 9;
    n.deviation = sqrt(abs(squares / 9 - n.mean * n.mean) + SMALL);
    return n;
}

float NearestDepth(float2 uv)
{
    float nearest = 0;
    [unroll] for (int i = 0; i < 9; i += 2) {
        float2 at = uv + Offsets[i] * View.screenSizeAndInverse.zw;
        nearest = max(nearest, SceneDepth.SampleLevel(LinearSampler, at, 0));
    }
    return nearest;
}

// A bicubic filter from five bilinear taps.
float3 SampleHistory(float2 uv)
{
    float2 position = uv * View.screenSizeAndInverse.xy;
    float2 center = floor(position - 0.5) + 0.5;
    float2 f = position - center;
    float2 w0 = f * (-0.5 + f * (1 - 0.5 * f));
    float2 w1 = 1 + f * f * (-2.5 + 1.5 * f);
    float2 w2 = f * (0.5 + f * (2 - 1.5 * f));
    float2 w3 = f * f * (-0.5 + 0.5 * f);
    float2 w12 = w1 + w2;
    float2 uv0 = (center - 1) * View.screenSizeAndInverse.zw;
    float2 uv12 = (center + w2 / w12) * View.screenSizeAndInverse.zw;
    float2 uv3 = (center + 2) * View.screenSizeAndInverse.zw;

    float4 sum = 0;
    sum += FetchHistory(uv12.x, uv0.y) * w12.x * w0.y;
    sum += FetchHistory(uv0.x, uv12.y) * w0.x * w12.y;
    sum += FetchHistory(uv12.x, uv12.y) * w12.x * w12.y;
    sum += FetchHistory(uv3.x, uv12.y) * w3.x * w12.y;
    sum += FetchHistory(uv12.x, uv3.y) * w12.x * w3.y;
    return sum.rgb / sum.a;
}

float3 ClipToBox(float3 color, float3 center, float3 extent)
{
    float3 offset = color - center;
    float outside = Max3(abs(offset) / max(extent, SMALL));
    return outside > 1 ? center + offset / outside : color;
}

float4 main(FullscreenInput input) : SV_Target0
{
    Neighborhood n = Gather(input.uv - Jitter);
    float3 world = WorldFromDepth(input.uv, NearestDepth(input.uv));
    float2 previousUV = ClipToUV(Project(View.previousWorldToClip, world).xy);
    if (ResetHistory == 1 || any(previousUV != saturate(previousUV)))
        return float4(FromYCoCg(n.center), 1);

    float3 history = ClipToBox(ToYCoCg(SampleHistory(previousUV)), n.mean, n.deviation * ClipWidth);
    float historyWeight = saturate(Feedback) / (1 + abs(history.x));
    float currentWeight = (1 - saturate(Feedback)) / (1 + abs(n.filtered.x));
    float3 blended = (history * historyWeight + n.filtered * currentWeight) / (historyWeight + currentWeight);
    return float4(FromYCoCg(blended), 1);
}
