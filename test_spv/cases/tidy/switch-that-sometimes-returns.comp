// Case 1 returns on one path only, so it sets a flag, and the switch becomes nested ifs. One phi at
// each level carries `x` for the paths that return and for those that go on.
// flags: -O
// ABSENT: OpSwitch
// ABSENT: OpLoopMerge
// COUNT-2: OpIEqual
// COUNT-2: OpPhi %uint
// WORDS 0:1: 10 21 32 32 1 0 1 1
#version 450
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void advance(uint k, out uint x) {
    switch (k) {
    case 0: x = src[10]; break;
    case 1:
        x = src[21];
        if (x > 20) return;
        dst[8] = x;
        break;
    default: x = src[32];
    }
    dst[4 + k] = 1;
}
void main() {
    uint x;
    advance(gl_LocalInvocationIndex, x);
    dst[gl_LocalInvocationIndex] = x;
}
