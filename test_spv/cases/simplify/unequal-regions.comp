// Each pair of ifs differs: in memory that has changed, in a constant, and in which arm does what.
// flags: -O
// COUNT-6: OpUDiv
// WORDS 0:1: 4 10 4 5 4 8
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint x = src[8], y = src[2];
    bool p = x > 1, q = x > 2, r = x > 3;
    uint a = x, b = x, c = x, d = x, e = x, f = x;
    if (p) a = src[8] / y;
    dst[0] = a; src[8] = 20;
    if (p) b = src[8] / y;
    dst[1] = b;
    if (q) c = (x + 1) / y;
    dst[2] = c;
    if (q) d = (x + 2) / y;
    dst[3] = d;
    if (r) e = x / y;
    dst[4] = e;
    if (r) {} else f = x / y;
    dst[5] = f;
}
