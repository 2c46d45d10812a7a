// A branch narrows what it compares, in the blocks that only its arm leads to.
// flags: -O
// ABSENT: SClamp
// ABSENT: SMin
// WORDS 0:1: 5 5 6 3 7
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    int i = src[5], j = src[6];
    if (i < 8 && i >= 0) dst[0] = clamp(i, 0, 7);
    if (uint(i) < 8u) dst[1] = clamp(i, 0, 7);
    ivec2 v = ivec2(src[3], src[4]) + j - 6;
    if (all(lessThan(v, ivec2(9)))) dst[3] = min(v, ivec2(8)).x;
    int k = src[20];
    if (k > 7) { k = 7; dst[5] = 1; }
    dst[4] = min(k, 7);
    if (j < 0 || j > 7) return;
    dst[2] = clamp(j, 0, 7);
}
