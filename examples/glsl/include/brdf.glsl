// A metallic-roughness surface: GGX specular, Burley or Lambert diffuse, and a clear coat.
#ifndef BRDF_GLSL
#define BRDF_GLSL

#include "math.glsl"

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 view;
    vec3 diffuse;
    vec3 f0;
    float roughness;
    float occlusion;
    float clearCoat;
    float NoV;
};

struct Angles {
    float NoL;
    float NoH;
    float LoH;
    float VoH;
};

Angles lightAngles(Surface surface, vec3 toLight)
{
    vec3 halfway = safeNormalize(surface.view + toLight);
    Angles angles;
    angles.NoL = saturate(dot(surface.normal, toLight));
    angles.NoH = saturate(dot(surface.normal, halfway));
    angles.LoH = saturate(dot(toLight, halfway));
    angles.VoH = saturate(dot(surface.view, halfway));
    return angles;
}

float distributionGGX(float NoH, float roughness)
{
    float a2 = square(roughness * roughness);
    float d = NoH * NoH * (a2 - 1.0) + 1.0;
    return a2 / (PI * d * d + EPSILON);
}

float visibilitySmith(float NoV, float NoL, float roughness)
{
    float a2 = square(roughness * roughness);
    float v = NoL * sqrt(NoV * NoV * (1.0 - a2) + a2);
    float l = NoV * sqrt(NoL * NoL * (1.0 - a2) + a2);
    return 0.5 / max(v + l, EPSILON);
}

vec3 fresnelSchlick(vec3 f0, float f90, float cosine)
{
    return f0 + (vec3(f90) - f0) * pow5(1.0 - cosine);
}

float fresnelSchlick(float f0, float f90, float cosine)
{
    return f0 + (f90 - f0) * pow5(1.0 - cosine);
}

float diffuseTerm(Surface surface, Angles angles, bool burley)
{
    if (!burley)
        return 1.0 / PI;
    float f90 = 0.5 + 2.0 * surface.roughness * angles.LoH * angles.LoH;
    return fresnelSchlick(1.0, f90, angles.NoL) * fresnelSchlick(1.0, f90, surface.NoV) / PI;
}

vec3 shadeSurface(Surface surface, vec3 toLight, bool highQuality)
{
    Angles angles = lightAngles(surface, toLight);
    if (angles.NoL <= 0.0)
        return vec3(0.0);

    float D = distributionGGX(angles.NoH, surface.roughness);
    float V = visibilitySmith(surface.NoV, angles.NoL, surface.roughness);
    vec3 F = fresnelSchlick(surface.f0, 1.0, angles.VoH);
    vec3 color = surface.diffuse * diffuseTerm(surface, angles, highQuality) + D * V * F;

    if (highQuality && surface.clearCoat > 0.0) {
        float coat = fresnelSchlick(0.04, 1.0, angles.LoH) * surface.clearCoat;
        float lobe = distributionGGX(angles.NoH, 0.2) * 0.25 / max(square(angles.LoH), EPSILON);
        color = color * (1.0 - coat) + vec3(lobe * coat);
    }
    return color * angles.NoL;
}

#endif
