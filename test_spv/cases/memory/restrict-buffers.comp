// A store to a restrict buffer leaves the others alone.
// older-tools: glslang puts Restrict on the members
// flags: -O
// COUNT-1: OpLoad
// WORDS 0:1: 5 4
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) restrict buffer Dst { uint dst[]; };
void main() { dst[0] = src[4] + 1; dst[1] = src[4]; }
