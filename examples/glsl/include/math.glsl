// Small helpers that every shader uses.
#ifndef MATH_GLSL
#define MATH_GLSL

const float PI = 3.14159265359;
const float EPSILON = 1e-4;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 x) { return clamp(x, vec3(0.0), vec3(1.0)); }
float square(float x) { return x * x; }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

float pow5(float x)
{
    float x2 = x * x;
    return x2 * x2 * x;
}

float remap(float x, float fromLow, float fromHigh, float toLow, float toHigh)
{
    float t = (x - fromLow) / (fromHigh - fromLow);
    return toLow + saturate(t) * (toHigh - toLow);
}

vec3 safeNormalize(vec3 v)
{
    return v * inversesqrt(max(dot(v, v), EPSILON));
}

mat2 rotation(float angle)
{
    float s = sin(angle);
    float c = cos(angle);
    return mat2(c, s, -s, c);
}

uint hashPixel(uvec2 pixel, uint frame)
{
    uint h = pixel.x * 0x8da6b343u + pixel.y * 0xd8163841u + frame * 0xcb1ab31fu;
    h ^= h >> 15;
    h *= 0x2c1b3c6du;
    h ^= h >> 12;
    return h;
}

float unitFloat(uint bits) { return float(bits >> 8) * (1.0 / 16777216.0); }

#endif
