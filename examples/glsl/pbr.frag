// Forward physically based shading: a sun, punctual lights and image-based ambient light.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "include/brdf.glsl"
#include "include/camera.glsl"

const uint MAX_LIGHTS = 8u;
const uint LIGHT_SPOT = 1u;
const uint MATERIAL_NORMAL_MAP = 1u << 0;
const uint MATERIAL_EMISSIVE = 1u << 1;
const uint MATERIAL_DOUBLE_SIDED = 1u << 2;

struct Light {
    vec3 position;
    float range;
    vec3 color;
    float intensity;
    vec3 direction;
    uint type;
    vec2 coneScaleOffset;
};

layout(set = 0, binding = 1, std140) uniform LightBlock {
    vec4 sunDirection;
    vec4 sunColor;
    vec4 irradiance[4];
    uint lightCount;
    Light lights[MAX_LIGHTS];
};
layout(set = 0, binding = 2) uniform samplerCube environmentMap;

layout(set = 1, binding = 0, std140) uniform MaterialBlock {
    vec4 baseColor;
    vec3 emissive;
    float normalScale;
    float metallic;
    float roughness;
    float clearCoat;
    uint flags;
} material;
layout(set = 1, binding = 1) uniform sampler2D baseColorMap;
layout(set = 1, binding = 2) uniform sampler2D normalMap;
layout(set = 1, binding = 3) uniform sampler2D occlusionRoughnessMetallicMap;

layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec4 inTangent;
layout(location = 3) in vec2 inUV;
layout(location = 0) out vec4 outColor;

bool hasFlag(uint flag) { return (material.flags & flag) != 0u; }

vec3 shadingNormal()
{
    vec3 normal = safeNormalize(inNormal);
    if (hasFlag(MATERIAL_DOUBLE_SIDED) && !gl_FrontFacing)
        normal = -normal;
    if (!hasFlag(MATERIAL_NORMAL_MAP))
        return normal;

    vec3 bump;
    bump.xy = (texture(normalMap, inUV).xy * 2.0 - 1.0) * material.normalScale;
    bump.z = sqrt(saturate(1.0 - dot(bump.xy, bump.xy)));
    vec3 tangent = safeNormalize(inTangent.xyz);
    mat3 frame = mat3(tangent, cross(normal, tangent) * inTangent.w, normal);
    return safeNormalize(frame * bump);
}

void readSurface(out Surface surface, out float alpha)
{
    vec4 base = material.baseColor * texture(baseColorMap, inUV);
    vec3 orm = texture(occlusionRoughnessMetallicMap, inUV).rgb;
    float metallic = saturate(material.metallic * orm.b);

    surface.position = inPosition;
    surface.normal = shadingNormal();
    surface.view = safeNormalize(camera.position - inPosition);
    surface.diffuse = base.rgb * (1.0 - metallic);
    surface.f0 = mix(vec3(0.04), base.rgb, metallic);
    surface.roughness = clamp(material.roughness * orm.g, 0.089, 1.0);
    surface.occlusion = orm.r;
    surface.clearCoat = material.clearCoat;
    surface.NoV = max(dot(surface.normal, surface.view), EPSILON);
    alpha = base.a;
}

float attenuation(Light light, vec3 offset, vec3 toLight)
{
    float distanceSquared = dot(offset, offset);
    float window = saturate(1.0 - square(distanceSquared / max(square(light.range), EPSILON)));
    float falloff = square(window) / max(distanceSquared, 0.01);
    if (light.type == LIGHT_SPOT) {
        float cosine = dot(-light.direction, toLight);
        falloff *= square(saturate(cosine * light.coneScaleOffset.x + light.coneScaleOffset.y));
    }
    return falloff;
}

vec3 ambientLight(Surface surface)
{
    vec3 n = surface.normal;
    vec3 diffuse = irradiance[0].rgb + irradiance[1].rgb * n.y + irradiance[2].rgb * n.z +
                   irradiance[3].rgb * n.x;
    vec3 reflected = reflect(-surface.view, n);
    vec3 radiance = textureLod(environmentMap, reflected, surface.roughness * 6.0).rgb;
    vec3 fresnel = fresnelSchlick(surface.f0, 1.0 - surface.roughness, surface.NoV);
    return max(diffuse, vec3(0.0)) * surface.diffuse * surface.occlusion +
           radiance * fresnel * surface.occlusion;
}

void main()
{
    Surface surface;
    float alpha;
    readSurface(surface, alpha);

    vec3 color = vec3(0.0);
    color += ambientLight(surface);
    color += shadeSurface(surface, safeNormalize(sunDirection.xyz), true) * sunColor.rgb * sunColor.a;

    for (uint i = 0u; i < min(lightCount, MAX_LIGHTS); ++i) {
        Light light = lights[i];
        vec3 offset = light.position - surface.position;
        vec3 toLight = safeNormalize(offset);
        float falloff = attenuation(light, offset, toLight);
        if (falloff <= 0.0)
            continue;
        color += shadeSurface(surface, toLight, false) * light.color * (light.intensity * falloff);
    }

    if (hasFlag(MATERIAL_EMISSIVE))
        color += material.emissive;
    outColor.rgb = color * camera.exposure;
    outColor.a = alpha;
}
