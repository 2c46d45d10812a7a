// A case either continues the loop or falls into the next one. No selection can hold both ways.
// flags: -O
// flags: --ssa-rewrite --merge-blocks --loop-unroll
// WORDS 0:1: 0 1 1 0
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    [[unroll]] for (uint i = 0; i < 4; i++) {
        switch (i / 2) {
        case 0: if (src[i] == 0) continue;
        case 1: dst[i] = 1;
        }
        if (src[i] == 2) break;
    }
}
