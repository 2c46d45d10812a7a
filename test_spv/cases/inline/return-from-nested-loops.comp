// A return leaves two loops at once, and a value computed in the outer one is used after it.
// flags: -O
// flags: --ssa-rewrite --inline-entry-points-exhaustive
// ABSENT: OpFunctionCall
// WORDS 0:1: 23 109
// flags: --ssa-rewrite --merge-return
// COUNT-1: OpReturnValue
// WORDS 0:1: 23 109
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint factors(uint n) {
    uint square;
    for (uint a = 1;; a++) {
        square = a * a;
        if (a == 3) break;
        for (uint b = 1; b < 4; b++) if (a * b == n) return 10 * a + b;
    }
    return 100 + square;
}
void main() { dst[0] = factors(src[6]); dst[1] = factors(src[7]); }
