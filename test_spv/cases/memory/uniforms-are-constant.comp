// Nothing writes a uniform block, so its loads merge past stores and barriers.
// flags: -O
// COUNT-1: OpLoad
// WORDS 0:1: 2 2
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2) uniform Params { uvec4 params; };
void main() { dst[0] = params.z; memoryBarrier(); barrier(); dst[1] = params.z; }
