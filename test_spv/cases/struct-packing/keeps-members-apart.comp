// A column-major matrix and an array with a wide stride keep the room that they really take.
// flags: --struct-packing=Src:std430
// HAS: OpMemberDecorate %Src 1 Offset 48
// HAS: OpMemberDecorate %Src 2 Offset 80
// DIFFERS: members move
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 0, std140) buffer Src {
    mat3x2 m;
    layout(offset = 128) float a[2];
    layout(offset = 256) float b;
};
void main() { dst[0] = vec4(m[2], a[1], b); }
