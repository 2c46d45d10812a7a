// Only the chosen case stays, with the one that it falls into; its early break still works.
// flags: -O
// flags: --ssa-rewrite --eliminate-dead-branches
// COUNT-2: OpStore
// WORDS 0:1: 0 2 0 0
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint mode = 1;
    switch (mode) {
    case 0: dst[0] = 1;
    case 1: dst[1] = 2; if (src[1] == 1) break;
    case 2: dst[2] = 3; break;
    default: dst[3] = 4;
    }
}
