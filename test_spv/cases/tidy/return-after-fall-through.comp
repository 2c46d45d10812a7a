// A case that another falls into cannot leave its switch, so it sets a flag.
// flags: -O
// ABSENT: OpLoopMerge
// ABSENT: OpIEqual
// WORDS 0:1: 60 9 9 3 3 3 0 0 0 5
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint pick(uint k) {
    uint r;
    switch (k) {
    case 0: r = src[20]; break;
    case 1: dst[9] = 5;
    case 2: return 9;
    default: r = 1;
    }
    return r * 3;
}
layout(local_size_x = 6) in;
void main() { dst[gl_LocalInvocationIndex] = pick(gl_LocalInvocationIndex); }
