// Locals that change in arms and loops become phis. The two that swap must do so at once.
// flags: -O
// flags: --ssa-rewrite
// ABSENT: OpVariable _ Function
// WORDS 0:1: 2 1 4
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint a = 1, b = 2, odd = 0;
    for (uint i = 0; i < src[5]; i++) {
        uint t = a; a = b; b = t;
        if ((i & 1) == 1) odd += i;
    }
    dst[0] = a; dst[1] = b; dst[2] = odd;
}
