// A wide array is passed itself, and not copied in and out, so one variable is left of three.
// flags: -O
// COUNT-1: OpVariable _ Function
// WORDS 0:1: 103 103
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void bump(inout uint a[16], uint i) { a[i] += 100; }
uint read(uint a[16], uint i) { return a[i]; }
void main() {
    uint a[16];
    for (uint i = 0; i < 16; i++) a[i] = i;
    bump(a, src[3] & 15);
    dst[0] = read(a, src[3] & 15);
    dst[1] = a[src[3] & 15];
}
