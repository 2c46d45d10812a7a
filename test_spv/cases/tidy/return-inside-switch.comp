// A case that returns becomes an if in front of the switch. No loop is left, and no flag.
// flags: -O
// ABSENT: OpLoopMerge
// ABSENT: OpPhi %bool
// COUNT-1: OpSwitch
// HAS: OpIEqual %bool _ %uint_7
// HAS: OpIEqual %bool _ %uint_9
// HAS: OpSwitch _ _ _ _ _ _ $
// WORDS 0:1: 60 63 3 3 3 3 3 0 3 0
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint pick(uint k) {
    uint r;
    switch (k) {
    case 7: case 9: return 0;
    case 0: r = src[20]; break;
    case 1: r = src[21]; break;
    default: r = 1;
    }
    return r * 3;
}
layout(local_size_x = 10) in;
void main() { dst[gl_LocalInvocationIndex] = pick(gl_LocalInvocationIndex); }
