// Indices into arrays, matrices and vectors are clamped as signed numbers.
// flags: --graphics-robust-access
// BUFFER 0:0: 9 -1 1
// WORDS 0:1: 30 10 20 4 7 5
// DIFFERS: the input reads out of bounds
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 0, std430) buffer Src { int src[]; };

void main() {
    uint list[3] = uint[](10u, 20u, 30u);
    mat2 m = mat2(1.0, 2.0, 3.0, 4.0);
    uvec3 v = uvec3(5, 6, 7);
    o[0] = list[src[0]];
    o[1] = list[src[1]];
    o[2] = list[src[2]];
    o[3] = uint(m[src[0]][src[0]]);
    o[4] = v[src[0]];
    o[5] = (v + 0u)[src[1]];
}
