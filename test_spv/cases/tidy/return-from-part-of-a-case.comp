// A case that may return or go on sets a flag. -Os does without.
// flags: -O
// ABSENT: OpLoopMerge
// ABSENT: OpSwitch
// CHECK: [[done]] = OpPhi %bool
// CHECK: OpSelect %uint [[done]]
// WORDS 0:1: 60 3 63 9 3 3
// flags: -Os
// ABSENT: OpPhi %bool
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint pick(uint k) {
    uint r;
    switch (k) {
    case 0: r = src[20]; break;
    case 2: case 3: if (src[k] == 3) return 9; r = src[21]; break;
    default: r = 1;
    }
    return r * 3;
}
layout(local_size_x = 6) in;
void main() { dst[gl_LocalInvocationIndex] = pick(gl_LocalInvocationIndex); }
