// Ray-marched volumetric clouds: fractal noise, a short march towards the sun, and two-lobe scattering.
#include "include/common.hlsli"

#define VIEW_STEPS 24
#define LIGHT_STEPS 4

struct CloudLayer {
    float3 wind;
    float coverage;
    float3 sunDirection;
    float density;
    float3 sunColor;
    float anisotropy;
};

struct Interval {
    float start;
    float end;
};

struct Medium {
    float3 scattered;
    float transmittance;
};

[[vk::binding(0, 1)]] cbuffer CloudConstants { CloudLayer Clouds; };

static const float LayerBottom = 1.5;
static const float LayerTop = 4.0;

float Hash(int3 cell)
{
    uint3 v = uint3(cell) * uint3(73856093, 19349663, 83492791);
    uint h = v.x ^ v.y ^ v.z;
    h = (h ^ (h >> 13)) * 0x5bd1e995;
    return Bits(h, 8, 16) / 65535.0;
}

float ValueNoise(float3 p)
{
    int3 cell = int3(floor(p));
    float3 f = p - floor(p);
    f = f * f * (3 - 2 * f);
    float planes[2];
    [unroll] for (int z = 0; z < 2; z++) {
        float low = lerp(Hash(cell + int3(0, 0, z)), Hash(cell + int3(1, 0, z)), f.x);
        float high = lerp(Hash(cell + int3(0, 1, z)), Hash(cell + int3(1, 1, z)), f.x);
        planes[z] = lerp(low, high, f.y);
    }
    return lerp(planes[0], planes[1], f.z);
}

float FractalNoise(float3 p, int octaves)
{
    float sum = 0, amplitude = 0.5, total = 0;
    for (int i = 0; i < octaves; i++) {
        sum += amplitude * ValueNoise(p);
        total += amplitude;
        p = p * 2.03 + 11.7;
        amplitude *= 0.5;
    }
    return sum / total;
}

float Remap(float x, float a, float b, float c, float d) { return c + (x - a) / (b - a) * (d - c); }

float Density(float3 p, bool detailed)
{
    float height = Remap(p.y, LayerBottom, LayerTop, 0, 1);
    float profile = saturate(Remap(height, 0, 0.2, 0, 1)) * saturate(Remap(height, 0.6, 1, 1, 0));
    float shape = FractalNoise((p + Clouds.wind * View.time) * 0.4, detailed ? 3 : 1);
    return saturate(shape * profile - (1 - saturate(Clouds.coverage))) * abs(Clouds.density);
}

float Phase(float cosine, float g)
{
    return (1 - g * g) / (4 * PI * pow(abs(1 + g * g - 2 * g * cosine), 1.5));
}

bool IntersectLayer(float3 origin, float3 direction, out Interval span)
{
    span = (Interval)0;
    if (direction.y < 0.05)
        return false;
    span.start = max((LayerBottom - origin.y) / direction.y, 0);
    span.end = (LayerTop - origin.y) / direction.y;
    return span.end > span.start;
}

float SunTransmittance(float3 p, float3 toSun)
{
    float stride = (LayerTop - LayerBottom) / LIGHT_STEPS;
    float depth = 0;
    [loop] for (int i = 0; i < LIGHT_STEPS; i++)
        depth += Density(p + toSun * stride * (i + 0.5), false) * stride;
    return max(exp(-depth), exp(-depth * 0.25) * 0.7);
}

void Integrate(inout Medium medium, float3 light, float density, float stride)
{
    float through = exp(-density * stride);
    medium.scattered += medium.transmittance * light * (1 - through);
    medium.transmittance *= through;
}

float4 main(FullscreenInput input) : SV_Target0
{
    float3 direction = SafeNormalize(WorldFromDepth(input.uv, 1) - View.eyePosition);
    float3 toSun = SafeNormalize(Clouds.sunDirection);
    Medium medium = {float3(0, 0, 0), 1};

    Interval span;
    if (IntersectLayer(View.eyePosition, direction, span)) {
        float cosine = dot(direction, toSun);
        float phase = lerp(Phase(cosine, clamp(Clouds.anisotropy, 0, 0.9)), Phase(cosine, -0.3), 0.25);
        float stride = (span.end - span.start) / VIEW_STEPS;
        [loop] for (int i = 0; i < VIEW_STEPS && medium.transmittance > 0.01; i++) {
            float3 p = View.eyePosition + direction * (span.start + stride * (i + 0.5));
            float density = Density(p, true);
            if (density <= 0)
                continue;
            float3 light = Clouds.sunColor * phase * SunTransmittance(p, toSun) + float3(0.1, 0.12, 0.16);
            Integrate(medium, light, density, stride);
        }
    }
    return float4(medium.scattered, medium.transmittance);
}
