// Cascaded shadow maps with a rotated disk filter, blended where two cascades meet.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

#include "include/camera.glsl"
#include "include/math.glsl"

const int CASCADE_COUNT = 4;
const int TAP_COUNT = 8;
const vec2 DISK[TAP_COUNT] = vec2[](
    vec2(0.250, 0.000), vec2(-0.319, 0.292), vec2(0.049, -0.557), vec2(0.402, 0.525),
    vec2(-0.739, -0.131), vec2(0.700, -0.445), vec2(-0.234, 0.870), vec2(-0.446, -0.859));

struct Cascade {
    mat4 worldToShadow;
    float splitDepth;
    float texelWorldSize;
    float depthBias;
    float filterRadius;
};

layout(set = 1, binding = 0, std140) uniform ShadowBlock {
    Cascade cascades[CASCADE_COUNT];
    vec3 lightDirection;
    float blendBand;
    float fadeStart;
    float fadeEnd;
    uint showCascades;
} shadow;
layout(set = 1, binding = 1) uniform sampler2DArrayShadow shadowMap;

layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 0) out vec4 outShadow;

struct Lookup {
    vec2 uv;
    float depth;
    float layer;
    float radius;
};

int selectCascade(float depth)
{
    for (int i = 0; i < CASCADE_COUNT - 1; ++i) {
        if (depth < shadow.cascades[i].splitDepth)
            return i;
    }
    return CASCADE_COUNT - 1;
}

Lookup project(int index, vec3 position, vec3 normal)
{
    Cascade cascade = shadow.cascades[index];
    float slope = 1.0 - saturate(dot(normal, shadow.lightDirection));
    vec3 pushed = position + normal * cascade.texelWorldSize * 1.5 * slope;
    vec4 projected = cascade.worldToShadow * vec4(pushed, 1.0);

    Lookup lookup;
    lookup.uv.x = projected.x * 0.5 + 0.5;
    lookup.uv.y = projected.y * 0.5 + 0.5;
    lookup.depth = projected.z - cascade.depthBias;
    lookup.layer = float(index);
    lookup.radius = cascade.filterRadius / float(textureSize(shadowMap, 0).x);
    return lookup;
}

bool isInside(Lookup lookup)
{
    return lookup.uv.x >= 0.0 && lookup.uv.x <= 1.0 && lookup.uv.y >= 0.0 && lookup.uv.y <= 1.0;
}

float tap(Lookup lookup, vec2 offset)
{
    vec4 coordinate = vec4(lookup.uv + offset * lookup.radius, lookup.layer, lookup.depth);
    return textureGrad(shadowMap, coordinate, vec2(0.0), vec2(0.0));
}

float filterCascade(int index, vec3 position, vec3 normal, mat2 turn, int taps)
{
    Lookup lookup = project(index, position, normal);
    if (!isInside(lookup))
        return 1.0;

    float lit = 0.0;
    [[unroll]] for (int i = 0; i < taps; ++i)
        lit += tap(lookup, turn * DISK[i]);
    return lit / float(taps);
}

vec3 cascadeTint(int index)
{
    switch (index) {
    case 0: return vec3(1.0, 0.3, 0.3);
    case 1: return vec3(0.3, 1.0, 0.3);
    case 2: return vec3(0.3, 0.3, 1.0);
    default: return vec3(1.0, 1.0, 0.3);
    }
}

void main()
{
    vec3 normal = safeNormalize(inNormal);
    float depth = viewDepth(inPosition);
    float noise = unitFloat(hashPixel(uvec2(gl_FragCoord.xy), camera.frameIndex));
    mat2 turn = rotation(noise * 2.0 * PI);

    int index = selectCascade(depth);
    float lit = filterCascade(index, inPosition, normal, turn, TAP_COUNT);

    float split = shadow.cascades[index].splitDepth;
    float blend = remap(depth, split - abs(shadow.blendBand) - EPSILON, split, 0.0, 1.0);
    if (blend > 0.0 && index < CASCADE_COUNT - 1)
        lit = mix(lit, filterCascade(index + 1, inPosition, normal, turn, TAP_COUNT / 2), blend);

    lit = mix(lit, 1.0, remap(depth, shadow.fadeStart, shadow.fadeEnd, 0.0, 1.0));
    vec3 color = vec3(lit);
    if (shadow.showCascades != 0u)
        color *= cascadeTint(index);
    outShadow = vec4(color, 1.0);
}
