// a + b and b + a are one value; a - b and b - a are not.
// flags: --ssa-rewrite --redundancy-elimination
// COUNT-1: OpIAdd
// COUNT-2: OpISub
// WORDS 0:1: 7 7 3 -3
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { uint a = src[5], b = src[2]; dst[0] = a + b; dst[1] = b + a; dst[2] = a - b; dst[3] = b - a; }
