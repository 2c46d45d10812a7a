// A specialized length stays symbolic, whatever the index's width.
// flags: --graphics-robust-access
// HAS: UMax %N %uint_1
// BUFFER 0:0: 9
// WORDS 0:1: 8 8
// DIFFERS: the input reads out of bounds
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 0, std430) buffer Src { int src[]; };
layout(constant_id = 0) const uint N = 3u;
void main() {
    uint list[N];
    list[2] = 8u;
    o[0] = list[int16_t(src[0])];
    o[1] = list[src[0]];
}
