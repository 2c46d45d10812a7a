// Before SPIR-V 1.4 a buffer's array is copied element by element. The copy is still not needed.
// flags: -O
// ABSENT: OpVariable _ Function
// WORDS 0:1: 8
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2, std140) uniform Table { uint table[4]; };
uint pick(uint copy[4], uint i) { return copy[i]; }
void main() { dst[0] = pick(table, src[2]); }
