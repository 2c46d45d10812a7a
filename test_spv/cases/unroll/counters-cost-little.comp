// Most of each trip is arithmetic on the counter, which is evaluated and not copied. Charged in
// full, the trips would be past the growth budget.
// flags: -O
// ABSENT: OpLoopMerge
#version 460
#extension GL_EXT_control_flow_attributes : enable
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
#define STIR k = (k ^ (k >> 3)) * 5 + i;
void main() {
    uint h = src[1];
    [[unroll]] for (uint i = 0; i < 2000; i++) {
        uint k = i;
        STIR STIR STIR STIR STIR STIR STIR STIR STIR STIR
        h += k;
    }
    dst[0] = h;
}
