// A local copy of a uniform array is read from the block, though the copy dropped its layout.
// env: vulkan1.2
// flags: -O
// ABSENT: OpVariable _ Function
// WORDS 0:1: 8
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2) uniform Params { uint table[4]; };
uint pick(uint copy[4], uint i) { return copy[i]; }
void main() { dst[0] = pick(table, src[2]); }
