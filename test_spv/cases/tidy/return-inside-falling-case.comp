// The inner switch may return, or go on to a fall-through that the outer default shares.
// flags: --merge-return
// COUNT-2: OpReturn
// COUNT-2: OpFunction
// WORDS 0:1: 5 6 7 0 0 0 0 0 7
// flags: -O
// WORDS 0:1: 5 6 7 0 0 0 0 0 7
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void fill(uint at, uint outer, uint inner) {
    switch (outer) {
    case 0:
        switch (inner) {
        case 1: dst[at] = 5; break;
        default: return;
        }
        dst[at + 1] = 6;
    default:
        dst[at + 2] = 7;
    }
}
void main() { fill(0, src[0], src[1]); fill(3, src[0], src[2]); fill(6, src[1], src[1]); }
