// An unknown index may read the first store, so it is not dead.
// flags: -O
// COUNT-3: OpStore
// WORDS 0:1: 9 0 7
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { uint i = src[0]; dst[0] = 7; uint seen = dst[i]; dst[0] = 9; dst[2] = seen; }
