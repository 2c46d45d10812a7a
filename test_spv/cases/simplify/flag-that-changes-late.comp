// The flag is constant for two trips only.
// flags: -O
// flags: --ssa-rewrite --ccp
// WORDS 0:1: 1 1 5 5
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint mode = 1, next = 1;
    for (uint i = 0; i < src[4]; i++) { dst[i] = mode; if (next != 1) mode = next; next = 5; }
}
