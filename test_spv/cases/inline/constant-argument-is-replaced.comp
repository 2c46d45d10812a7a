// The variable that is passed on starts as a constant, but has a second store.
// flags: -O
// WORDS 0:1: 20 10 20
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint pick(uint op) {
    if (op == 1) { dst[8]++; return 20; }
    return 10;
}
void main() {
    uint op = 0;
    if (src[1] == 1) op = 1;
    dst[0] = pick(op);
    dst[1] = pick(0);
    dst[2] = pick(op);
}
