// A float goes to the nearest value that both types hold, and a NaN to 0.
// env: vulkan1.2
// flags: --define-arithmetic
// flags: --define-arithmetic -O
// DIFFERS: the input is undefined
// BUFFER 0:0: 1.0e20 -1.0e20 0x7FC00000 -3.9 0x7F800000
// WORDS 0:1: 2147483520 0x80000000 0 -3 0xFFFFFF00 0 0 0 2147483647 127 -128 65504 32752 0xFFFFFF00
// flags: --define-arithmetic --define-arithmetic
// DIFFERS: the input is undefined
// SAME-AS: --define-arithmetic
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(set = 0, binding = 0) buffer Src { vec4 x; float infinity; };
layout(set = 0, binding = 1) buffer Dst { ivec4 signed; uvec4 whole; int dst[]; };
void main() {
    signed = ivec4(x);
    whole = uvec4(x);
    dst[0] = int(double(x.x));
    dst[1] = int(int8_t(x.x));
    dst[2] = int(int8_t(x.y));
    dst[3] = int(float16_t(infinity));
    dst[4] = int(int16_t(float16_t(infinity)));
    dst[5] = int(uint64_t(x.x) >> 32);
}
