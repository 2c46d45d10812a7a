// The second if tests a flag that only says whether the first arm ran, so it goes.
// flags: -O
// COUNT-1: OpBranchConditional
// WORDS 0:1: 1 2
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    bool ran = false;
    if ((src[3] & 1) == 1) {
        dst[0] = 1;
        ran = true;
    }
    if (ran) dst[1] = 2;
}
