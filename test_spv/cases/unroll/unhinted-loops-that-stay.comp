// These stay: too many trips, a hint against it, an index that would not become constant, another
// use that keeps the array in memory, and an array that is no local.
// flags: -O
// COUNT-5: OpLoopMerge
// WORDS 0:1: 110 22 22 6 22 2
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint s[4] = {src[7], src[2], src[5], src[8]}, t[4] = s, u[4] = s;
    for (int k = 0; k < 20; k++) dst[0] += s[k & 3];
    [[dont_unroll]] for (int k = 0; k < 4; k++) dst[1] += s[k];
    for (int k = 0; k < 4; k++) dst[2] += t[(k + src[1]) & 3];
    for (int k = 0; k < 4; k++) dst[3] += src[k];
    for (int k = 0; k < 4; k++) dst[4] += u[k];
    dst[5] = u[src[1] & 3];
}
