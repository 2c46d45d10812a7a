// No hint, a hint against, an unknown bound, and a counter that data changes.
// flags: -O
// COUNT-4: OpLoopMerge
// WORDS 0:1: 190 1 3 3
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    for (uint i = 0; i < 20; i++) dst[0] += src[i];
    [[dont_unroll]] for (uint i = 0; i < 1; i++) dst[1]++;
    [[unroll]] for (uint i = 0; i < src[3]; i++) dst[2]++;
    [[unroll]] for (uint i = 0; i < 4; i++) { dst[3]++; if (src[i] == 1) i++; }
}
