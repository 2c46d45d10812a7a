// Every case returns, so the switch becomes nested ifs: one comparison for each label, and one if for
// each case. -Os keeps the switch, which is smaller.
// flags: -O
// ABSENT: OpSwitch
// ABSENT: OpLoopMerge
// COUNT-4: OpIEqual
// COUNT-3: OpBranchConditional
// WORDS 0:1: 10 22 23 90 44 45 46 47
// flags: -Os
// COUNT-1: OpSwitch
#version 450
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint pick(uint k) {
    switch (k) {
    case 0: return src[10];
    case 1: case 2: return src[21 + k];
    case 3: return src[30] * k;
    default: return src[40 + k];
    }
}
void main() { dst[gl_LocalInvocationIndex] = pick(gl_LocalInvocationIndex); }
