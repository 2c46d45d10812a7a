// No pair becomes one: a store stands between them, a use of the first one's result does, an arm
// has an atomic, an arm returns, or their hints differ.
// flags: -O
// COUNT-10: OpBranchConditional
// WORDS 0:1: 2 2 3 11 1 1 1 0 1 1
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint x = src[9], t = 0;
    if (x > 1) dst[0] = 1;
    dst[0] = 2;
    if (x > 1) dst[1] = dst[x - 9];
    if (x > 2) dst[2] = t = src[3];
    t = t * t + 2;
    if (x > 2) dst[3] = t; else dst[10] = t;
    if (x > 3) dst[4] = 1; else atomicAdd(dst[11], 1);
    if (x > 3) dst[5] = 1;
    if (x > 4) dst[6] = 1;
    [[dont_flatten]] if (x > 4) dst[8] = 1;
    if (x < 5) dst[7] = 1;
    if (x < 5) return;
    dst[9] = 1;
}
