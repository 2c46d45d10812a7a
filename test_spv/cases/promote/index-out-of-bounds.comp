// Unrolling makes an index constant and too large, on a path that never runs.
// flags: -O
// WORDS 0:1: 1 2 3 4
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint a[2] = uint[](src[1], src[2]);
    uvec2 v = uvec2(src[3], src[4]);
    [[unroll]] for (uint i = 0; i < 4; i++) {
        if (i < src[2]) { dst[i] = a[i]; dst[i + 2] = v[i]; a[i] = 0; v[i] = 0; }
    }
}
