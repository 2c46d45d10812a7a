// With 16-bit storage alone, halves may be neither merged by a phi nor made undefined or constant.
// flags: -O
// flags: -Os
// ABSENT: Op{{Phi|Undef|Constant|Select}} %half
#version 460
#extension GL_EXT_shader_16bit_storage : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 3) buffer Halves { float16_t halves[]; };
void main() {
    halves[0] = float16_t(1.0);
    if (src[1] == 1) halves[1] = halves[0];
    halves[2] = halves[1];
}
