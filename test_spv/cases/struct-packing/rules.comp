// The offsets that each rule gives.
// flags: --struct-packing=Src:std140
// HAS: OpMemberDecorate %Src 1 Offset 16
// HAS: OpMemberDecorate %Src 2 Offset 32
// HAS: OpMemberDecorate %Src 3 Offset 64
// HAS: OpMemberDecorate %Src 4 Offset 72
// DIFFERS: members move
// PEER: --struct-packing=Src:std140
// flags: --struct-packing=Src:std430
// HAS: OpMemberDecorate %Src 1 Offset 16
// HAS: OpMemberDecorate %Src 2 Offset 28
// HAS: OpMemberDecorate %Src 3 Offset 36
// HAS: OpMemberDecorate %Src 4 Offset 40
// DIFFERS: members move
// PEER: --struct-packing=Src:std430
// flags: --struct-packing=Src:hlslCbuffer
// HAS: OpMemberDecorate %Src 1 Offset 16
// HAS: OpMemberDecorate %Src 2 Offset 32
// HAS: OpMemberDecorate %Src 3 Offset 52
// HAS: OpMemberDecorate %Src 4 Offset 56
// DIFFERS: members move
// PEER: --struct-packing=Src:hlslCbuffer
// flags: --struct-packing=Src:scalar --scalar-block-layout
// HAS: OpMemberDecorate %Src 1 Offset 4
// HAS: OpMemberDecorate %Src 2 Offset 16
// HAS: OpMemberDecorate %Src 3 Offset 24
// HAS: OpMemberDecorate %Src 4 Offset 28
// DIFFERS: members move
// flags: --struct-packing=Missing:std140
// REFUSED: no struct is named 'Missing'
// flags: --struct-packing=Src:tight
// flags: --struct-packing=:std140
// REFUSED: takes NAME:
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 0, std430) buffer Src {
    float a;
    layout(offset = 64) vec3 b;
    layout(offset = 128) float c[2];
    layout(offset = 192) float d;
    layout(offset = 256) vec2 e;
};
void main() { dst[0] = vec4(a, b.y, c[1], d) + e.y; }
