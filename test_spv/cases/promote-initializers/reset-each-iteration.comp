// The store stays, since the array is modified and must be reset on every iteration. o[0..2] = 11,
// 12, 11.
// flags: --promote-initializers
// UNCHANGED
// WORDS 0:0: 11 12 11
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
void main() {
    for (int i = 0; i < 3; i++) { uint a[2] = uint[](1u, 2u); a[i & 1] += 10u; o[i] = a[i & 1]; }
}
