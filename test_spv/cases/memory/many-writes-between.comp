// The write that aliases is followed by more writes than are remembered one by one.
// flags: -O
// WORDS 0:1: 9 9
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint i = src[0];
    dst[0] = 7;
    dst[i] = 9;
    [[unroll]] for (uint k = 2; k < 60; k++) dst[k] = k;
    dst[1] = dst[0];
}
