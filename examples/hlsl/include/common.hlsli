// Per-view constants and small helpers.
#ifndef COMMON_HLSLI
#define COMMON_HLSLI

static const float PI = 3.14159265359;
static const float SMALL = 1e-4;

struct ViewData {
    float4x4 worldToView;
    float4x4 viewToClip;
    float4x4 clipToWorld;
    float4x4 previousWorldToClip;
    float3 eyePosition;
    float time;
    float4 screenSizeAndInverse;
    float4 depthParameters;
};

[[vk::binding(0, 0)]] cbuffer ViewConstants { ViewData View; };

struct FullscreenInput {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
};

float Square(float x) { return x * x; }
float Pow4(float x) { return Square(Square(x)); }
float Max3(float3 v) { return max(max(v.x, v.y), v.z); }
float Min3(float3 v) { return min(min(v.x, v.y), v.z); }
float3 SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), SMALL)); }
float SafeDivide(float x, float y) { return x / max(abs(y), SMALL); }

float2 UVToClip(float2 uv) { return float2(uv.x * 2 - 1, 1 - uv.y * 2); }
float2 ClipToUV(float2 clipXY) { return clipXY * float2(0.5, -0.5) + 0.5; }

float3 Project(float4x4 transform, float3 position)
{
    float4 projected = mul(transform, float4(position, 1));
    return projected.xyz / max(abs(projected.w), SMALL);
}

float3 WorldFromDepth(float2 uv, float depth)
{
    return Project(View.clipToWorld, float3(UVToClip(uv), depth));
}

float LinearDepth(float depth)
{
    return SafeDivide(1, depth * View.depthParameters.x + View.depthParameters.y);
}

uint DivideRoundingUp(uint x, uint y) { return (x + y - 1) / y; }
uint Bits(uint word, uint offset, uint count) { return (word >> offset) & ((1u << count) - 1); }

#endif
