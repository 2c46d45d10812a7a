// Each lane has its own guard, and each width its own least integer and longest shift.
// env: vulkan1.2
// flags: --define-arithmetic
// flags: --define-arithmetic -O
// DIFFERS: the input is undefined
// BUFFER 0:0: 0 -1 9 65 4
// WORDS 0:1: 9 2 0 1 -128 -32768 0x80000000 0 18 18 18 18 -1 4
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    int zero = src[0], minus = src[1], nine = src[2], far = src[3];
    uvec2 q = uvec2(nine) / uvec2(zero, src[4]), r = uvec2(nine) % uvec2(zero, src[4]);
    dst[0] = int(q.x); dst[1] = int(q.y); dst[2] = int(r.x); dst[3] = int(r.y);
    dst[4] = int(int8_t(-128) / int8_t(minus));
    dst[5] = int(int16_t(-32768) / int16_t(minus));
    i32vec2 halves = unpack32((int64_t(minus) << 63) / int64_t(minus));
    dst[6] = halves.y; dst[7] = halves.x;
    dst[8] = int(int8_t(nine) << far);
    dst[9] = int(int16_t(nine) << far);
    dst[10] = nine << far;
    dst[11] = int(int64_t(nine) << far);
    ivec2 shifted = ivec2(minus, nine) >> ivec2(minus, far);
    dst[12] = shifted.x; dst[13] = shifted.y;
}
