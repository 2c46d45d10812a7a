// A default that returns has no label to compare with, so it sets a flag.
// flags: -O
// ABSENT: OpLoopMerge
// HAS: OpPhi %bool
// WORDS 0:1: 60 63 9 9 9 9
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint pick(uint k) {
    uint r;
    switch (k) {
    case 0: r = src[20]; break;
    case 1: r = src[21]; break;
    case 2: default: return 9;
    }
    return r * 3;
}
layout(local_size_x = 6) in;
void main() { dst[gl_LocalInvocationIndex] = pick(gl_LocalInvocationIndex); }
