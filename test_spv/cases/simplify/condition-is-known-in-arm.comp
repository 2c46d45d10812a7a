// Inside an arm, the same test is decided. After the merge it is open again.
// flags: -O
// COUNT-2: OpBranchConditional
// WORDS 0:1: 0 0 0 4
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    bool c = src[1] == 0;
    if (c) { if (c) dst[0] = 1; else dst[1] = 2; }
    dst[4] = 5;
    if (c) dst[2] = 3; else dst[3] = 4;
}
