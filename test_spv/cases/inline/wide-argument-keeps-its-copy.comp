// The copy stays where the callee writes an `in` parameter, where one array is passed twice and
// written, and where the original changes after it was copied.
// flags: -O
// WORDS 0:1: 50 3 3 60 60 70
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint scribble(uint a[16], uint i) { a[i] = 50; return a[src[i] & 15]; }
uint twice(inout uint a[16], uint old[16], uint i) { a[i] = 60; return old[i]; }
uint read(uint a[16], uint i) { return a[i]; }
void main() {
    uint a[16];
    for (uint i = 0; i < 16; i++) a[i] = i;
    dst[0] = scribble(a, src[3] & 15);
    dst[1] = a[src[3] & 15];
    dst[2] = twice(a, a, src[3] & 15);
    dst[3] = a[src[3] & 15];
    uint before[16] = a;
    a[src[3] & 15] = 70;
    dst[4] = read(before, src[3] & 15);
    dst[5] = a[src[3] & 15];
}
