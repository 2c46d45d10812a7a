// The only store comes after the load, and does not dominate it.
// flags: -O
// flags: --eliminate-local-single-store
// WORDS 0:1: 0 10 11
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint last;
    for (uint i = 0; i < src[3]; i++) {
        if (i > 0) dst[i] = last;
        last = i + 10;
    }
}
