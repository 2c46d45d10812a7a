// The last pass of a frame: sharpening, bloom, grading, tone mapping, vignette and dither.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

#include "include/camera.glsl"
#include "include/math.glsl"

const int TONEMAP_REINHARD = 0;
const int TONEMAP_FILMIC = 1;
const int TONEMAP_OPERATOR = TONEMAP_FILMIC;

layout(push_constant) uniform Settings {
    vec3 lift;
    float bloomStrength;
    vec3 gain;
    float saturation;
    float contrast;
    float sharpness;
    float vignette;
    float aberration;
} settings;
layout(set = 1, binding = 0) uniform sampler2D sceneColor;
layout(set = 1, binding = 1) uniform sampler2D bloomColor;

layout(location = 0) in vec2 inUV;
layout(location = 0) out vec4 outColor;

vec3 sceneAt(vec2 uv, ivec2 offset)
{
    return textureLod(sceneColor, uv + vec2(offset) * texelSize(), 0.0).rgb;
}

vec3 splitChannels(vec2 uv)
{
    vec2 shift = (uv - 0.5) * settings.aberration * texelSize();
    vec3 color;
    color.r = sceneAt(uv + shift, ivec2(0)).r;
    color.g = sceneAt(uv, ivec2(0)).g;
    color.b = sceneAt(uv - shift, ivec2(0)).b;
    return color;
}

vec3 sharpen(vec3 center, vec2 uv)
{
    vec3 around[4];
    around[0] = sceneAt(uv, ivec2(0, -1));
    around[1] = sceneAt(uv, ivec2(-1, 0));
    around[2] = sceneAt(uv, ivec2(1, 0));
    around[3] = sceneAt(uv, ivec2(0, 1));

    vec3 low = center, high = center, sum = vec3(0.0);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        low = min(low, around[i]);
        high = max(high, around[i]);
        sum += around[i];
    }
    return clamp(center + (center - sum * 0.25) * settings.sharpness, low, high);
}

vec3 tentFilter(sampler2D source, vec2 uv, float radius)
{
    vec3 sum = vec3(0.0);
    [[unroll]] for (int y = -1; y <= 1; ++y) {
        [[unroll]] for (int x = -1; x <= 1; ++x) {
            float weight = float((2 - abs(x)) * (2 - abs(y))) / 16.0;
            sum += weight * textureLod(source, uv + vec2(x, y) * radius * texelSize(), 0.0).rgb;
        }
    }
    return sum;
}

vec3 grade(vec3 color)
{
    const float middleGray = 0.18;
    color = color * settings.gain + settings.lift * (1.0 - color);
    color = mix(vec3(luminance(color)), color, settings.saturation);
    vec3 stops = log2(max(color, vec3(EPSILON)) / middleGray);
    return middleGray * exp2(stops * clamp(settings.contrast, 0.5, 2.0));
}

vec3 filmicCurve(vec3 x)
{
    const float shoulder = 0.15, linear = 0.5, angle = 0.1, toe = 0.2, top = 0.02, bottom = 0.3;
    return (x * (shoulder * x + angle * linear) + toe * top) /
               (x * (shoulder * x + linear) + toe * bottom) - top / bottom;
}

vec3 toneMap(vec3 color, int operator, float whitePoint)
{
    if (operator == TONEMAP_REINHARD)
        return color * (1.0 + color / square(whitePoint)) / (1.0 + color);
    return filmicCurve(color * 2.0) / filmicCurve(vec3(whitePoint));
}

float encodeChannel(float linear)
{
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1.0 / 2.4) - 0.055;
}

vec3 encodeSRGB(vec3 linear)
{
    return vec3(encodeChannel(linear.r), encodeChannel(linear.g), encodeChannel(linear.b));
}

void main()
{
    vec3 color = sharpen(splitChannels(inUV), inUV);
    color = mix(color, tentFilter(bloomColor, inUV, 2.0), saturate(settings.bloomStrength));
    color = grade(color * camera.exposure);
    color = toneMap(color, TONEMAP_OPERATOR, 11.2);

    float radius = length(inUV - vec2(0.5)) * sqrt(2.0);
    color *= 1.0 - settings.vignette * smoothstep(0.4, 1.0, radius);

    float noise = unitFloat(hashPixel(uvec2(gl_FragCoord.xy), camera.frameIndex));
    color = encodeSRGB(saturate(color)) + (noise - 0.5) / 255.0;
    outColor = vec4(color.r, color.g, color.b, luminance(color));
}
