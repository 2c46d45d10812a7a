// An array built from a uniform array's elements in another order is no copy of it.
// flags: -O
// WORDS 0:1: 0
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2) uniform Params { uint table[2]; };
void main() { uint swapped[2] = uint[](table[1], table[0]); dst[0] = swapped[src[1]]; }
