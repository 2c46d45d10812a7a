// Two paths of the outer if go on to the product, which cannot be nested in both. A flag does
// without a construct to break from.
// flags: -O
// ABSENT: OpLoopMerge
// ABSENT: OpSwitch
// WORDS 0:1: 60 9 66 3 3 3
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint pick(uint k) {
    uint r = 1;
    if (k < 3) {
        if (src[k] == 1) return 9;
        r = src[20 + k];
    }
    return r * 3;
}
layout(local_size_x = 6) in;
void main() { dst[gl_LocalInvocationIndex] = pick(gl_LocalInvocationIndex); }
