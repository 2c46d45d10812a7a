// A load that dominates another of the same word serves for both.
// flags: -O
// COUNT-1: OpLoad
// WORDS 0:1: 25
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { if (src[5] > 2) dst[0] = src[5] * src[5]; }
