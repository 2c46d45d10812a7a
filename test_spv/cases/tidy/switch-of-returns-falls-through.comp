// All paths return, but the first case falls into the second, which nested ifs cannot say.
// flags: -O
// COUNT-1: OpSwitch
// ABSENT: OpLoopMerge
// WORDS 0:1: 31 21 30 40
#version 450
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint pick(uint k) {
    uint sum = 0;
    switch (k) {
    case 0: sum = src[10];
    case 1: return sum + src[21];
    case 2: return src[30];
    }
    return src[40];
}
void main() { dst[gl_LocalInvocationIndex] = pick(gl_LocalInvocationIndex); }
