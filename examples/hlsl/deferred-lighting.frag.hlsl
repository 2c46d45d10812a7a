// Physically based lighting of a G-buffer, with the lights of the pixel's screen tile.
#include "include/common.hlsli"

#define MAX_LIGHTS 32
#define TILE_SIZE 16
#define MODEL_UNLIT 0
#define MODEL_STANDARD 1
#define MODEL_FOLIAGE 2

struct LightData {
    float4 positionAndInverseRadius;
    float4 colorAndSourceRadius;
    float4 directionAndCone;
};

struct GBuffer {
    float3 albedo;
    float3 normal;
    float3 specular;
    float metalness;
    float roughness;
    float occlusion;
    float depth;
    uint model;
};

struct Lighting {
    float3 diffuse;
    float3 specular;
};

[[vk::binding(0, 1)]] Texture2D AlbedoTexture;
[[vk::binding(1, 1)]] Texture2D NormalTexture;
[[vk::binding(2, 1)]] Texture2D MaterialTexture;
[[vk::binding(3, 1)]] Texture2D<float> DepthTexture;
[[vk::binding(4, 1)]] TextureCube SkyTexture;
[[vk::binding(5, 1)]] SamplerState LinearSampler;
[[vk::binding(6, 1)]] StructuredBuffer<uint> TileMasks;
[[vk::binding(7, 1)]] cbuffer LightConstants {
    LightData Lights[MAX_LIGHTS];
    float3 AmbientColor;
    uint TilesPerRow;
};

float3 DecodeNormal(float2 encoded)
{
    encoded = encoded * 2 - 1;
    float3 n = float3(encoded, 1 - dot(abs(encoded), 1));
    float t = saturate(-n.z);
    n.xy += n.xy >= 0 ? -t : t;
    return SafeNormalize(n);
}

GBuffer ReadGBuffer(int2 pixel)
{
    float4 a = AlbedoTexture.Load(int3(pixel, 0));
    float4 b = NormalTexture.Load(int3(pixel, 0));
    float4 c = MaterialTexture.Load(int3(pixel, 0));

    GBuffer g = (GBuffer)0;
    g.normal = DecodeNormal(b.xy);
    g.metalness = saturate(c.r);
    g.roughness = clamp(c.g, 0.1, 1);
    g.occlusion = a.a;
    g.model = uint(saturate(c.a) * 3 + 0.5);
    g.specular = lerp(0.08 * c.b, a.rgb, g.metalness);
    g.albedo = a.rgb - a.rgb * g.metalness;
    g.depth = DepthTexture.Load(int3(pixel, 0));
    return g;
}

float3 Fresnel(float3 specular, float VoH)
{
    float edge = Pow4(1 - VoH) * (1 - VoH);
    return saturate(50 * specular.g) * edge + (1 - edge) * specular;
}

float3 SpecularLobe(GBuffer g, float3 V, float3 L)
{
    float3 H = SafeNormalize(V + L);
    float NoL = saturate(dot(g.normal, L));
    float NoV = saturate(abs(dot(g.normal, V)) + SMALL);
    float NoH = saturate(dot(g.normal, H));
    float a = Square(g.roughness);
    float D = Pow4(g.roughness) / (PI * Square((NoH * Pow4(g.roughness) - NoH) * NoH + 1));
    float G = 0.5 * rcp(NoL * (NoV * (1 - a) + a) + NoV * (NoL * (1 - a) + a));
    return D * G * Fresnel(g.specular, saturate(dot(V, H))) * NoL;
}

Lighting Shade(GBuffer g, float3 V, float3 L)
{
    Lighting result = (Lighting)0;
    switch (g.model) {
    case MODEL_FOLIAGE:
        result.diffuse = g.albedo / PI * saturate((dot(g.normal, L) + 0.5) / Square(1.5));
        break;
    default:
        result.diffuse = g.albedo / PI * saturate(dot(g.normal, L));
        break;
    }
    result.specular = SpecularLobe(g, V, L);
    return result;
}

void AddLight(inout Lighting total, GBuffer g, LightData light, float3 position, float3 V)
{
    float3 offset = light.positionAndInverseRadius.xyz - position;
    float3 L = SafeNormalize(offset);
    float range = dot(offset, offset) * Square(light.positionAndInverseRadius.w);
    float falloff = Square(saturate(1 - Square(range))) / (dot(offset, offset) + 1);
    falloff *= saturate(dot(-L, light.directionAndCone.xyz) - light.directionAndCone.w);

    [branch] if (falloff > 0) {
        Lighting lit = Shade(g, V, L);
        total.diffuse += lit.diffuse * light.colorAndSourceRadius.rgb * falloff;
        total.specular += lit.specular * light.colorAndSourceRadius.rgb * falloff;
    }
}

float4 main(FullscreenInput input) : SV_Target0
{
    int2 pixel = int2(input.position.xy);
    GBuffer g = ReadGBuffer(pixel);
    if (g.model == MODEL_UNLIT)
        return float4(g.albedo, 1);

    float3 position = WorldFromDepth(input.uv, g.depth);
    float3 V = SafeNormalize(View.eyePosition - position);
    uint2 tile = uint2(pixel) / TILE_SIZE;

    Lighting total = (Lighting)0;
    [loop] for (uint mask = TileMasks[tile.y * (TilesPerRow & 15) + tile.x]; mask != 0; mask &= mask - 1)
        AddLight(total, g, Lights[firstbitlow(mask)], position, V);

    float3 sky = SkyTexture.SampleLevel(LinearSampler, reflect(-V, g.normal), g.roughness * 5).rgb;
    total.diffuse += AmbientColor * g.albedo * g.occlusion;
    total.specular += sky * Fresnel(g.specular, saturate(dot(g.normal, V))) * g.occlusion;
    return float4(total.diffuse + total.specular, 1);
}
