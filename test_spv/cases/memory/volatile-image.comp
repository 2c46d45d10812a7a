// Reads of a volatile image stay, used or not.
// flags: -O
// COUNT-2: OpImageRead
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 3, r32ui) volatile uniform uimage2D port;
void main() { imageLoad(port, ivec2(0)); dst[0] = imageLoad(port, ivec2(0)).x; }
