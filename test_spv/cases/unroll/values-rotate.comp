// The header's phis feed each other, and all take their next values at once.
// flags: -O
// ABSENT: OpLoopMerge
// WORDS 0:1: 3 1 2
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint a = src[1], b = src[2], c = src[3];
    [[unroll]] for (uint i = 0; i < 5; i++) { uint t = a; a = b; b = c; c = t; }
    dst[0] = a; dst[1] = b; dst[2] = c;
}
