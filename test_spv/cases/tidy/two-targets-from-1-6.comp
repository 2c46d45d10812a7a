// From SPIR-V 1.6 a conditional branch needs two different targets, so both empty arms cannot go.
// env: vulkan1.3
// flags: --ssa-rewrite --merge-blocks
// flags: -O
// WORDS 0:1: 2
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint x;
    [[dont_flatten]] if (src[1] == 1) x = 2; else x = 3;
    for (uint i = 0; i < src[2]; i++) { dst[0] = x; if (src[i] == 1) continue; else {} }
}
