// The callee changes its parameter, so the constant that was passed does not decide the branch.
// flags: -O
// flags: -Os
// WORDS 0:1: 20 10 20
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint pick(uint op, uint x) {
    if (x > 4) op++;
    if (op == 1) { dst[8] += x; return 20; }
    return 10;
}
void main() { dst[0] = pick(0, src[5]); dst[1] = pick(0, src[2]); dst[2] = pick(1, src[1]); }
