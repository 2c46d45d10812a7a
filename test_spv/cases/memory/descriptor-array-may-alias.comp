// Two elements of a descriptor array may be one buffer, bound at different offsets.
// flags: -O
// COUNT-1: OpLoad
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 0) buffer Pair { uint a; uint b; } pairs[2];
void main() { pairs[0].b = 1; pairs[1].a = 2; dst[0] = pairs[0].b; }
