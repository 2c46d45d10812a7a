// A return leaves the inner switch first and then the outer one, with the values of both paths.
// flags: -O
// ABSENT: OpLoopMerge
// ABSENT: OpSwitch
// WORDS 0:1: 63 3 9 3 66 3
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint pick(uint k) {
    uint r;
    switch (k & 1) {
    case 0:
        switch (k) {
        case 0: r = src[20]; break;
        case 4: r = src[21]; break;
        default: return 9;
        }
        r++;
        break;
    default: r = 1;
    }
    return r * 3;
}
layout(local_size_x = 6) in;
void main() { dst[gl_LocalInvocationIndex] = pick(gl_LocalInvocationIndex); }
