// Neighbouring ifs on one condition become one. A value that the first chose is known in each arm of
// the second, and still there afterwards.
// flags: -O
// COUNT-1: OpBranchConditional
// WORDS 0:1: 5 6 0 5 7
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    bool c = src[1] > 0;
    uint t;
    if (c) dst[0] = t = src[5]; else t = src[9];
    if (c) dst[1] = t + 1; else dst[2] = t;
    if (c) dst[4] = src[7];
    dst[3] = t;
}
