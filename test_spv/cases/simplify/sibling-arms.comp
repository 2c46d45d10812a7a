// Neither arm dominates the other, nor the code after them.
// flags: --ssa-rewrite --redundancy-elimination
// COUNT-3: OpIMul
// WORDS 0:1: 0 25 25
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { uint a = src[5]; if (a == 0) dst[0] = a * a; else dst[1] = a * a; dst[2] = a * a; }
