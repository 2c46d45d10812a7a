// A load after a store to the same element reads the stored value, past a store to another one.
// flags: -O
// COUNT-1: OpLoad
// WORDS 0:1: 8 1 8
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { dst[0] = src[3] + 5; dst[1] = 1; dst[2] = dst[0]; }
