// Before SPIR-V 1.4, glslang copies the array one element at a time. It is still a copy.
// flags: -O
// ABSENT: OpVariable _ Function
// WORDS 0:1: 8
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2) uniform Params { uint table[4]; };
uint pick(uint copy[4], uint i) { return copy[i]; }
void main() { dst[0] = pick(table, src[2]); }
