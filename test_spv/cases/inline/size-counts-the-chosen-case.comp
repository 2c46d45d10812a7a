// A call with a constant needs one case of the switch, and -Os weighs only that.
// flags: -Os
// ABSENT: OpFunctionCall
// ABSENT: OpSwitch
// WORDS 0:1: 9 35 15 0
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint node(uint op, uint x) {
    switch (op) {
    case 0: return x * 3;
    case 1: return x + src[x] * 6;
    case 2: return x ^ (x << 1);
    case 3: return src[x + 2] / (x | 1);
    case 4: return src[x >> 1] - src[x];
    }
    return 0;
}
void main() {
    dst[0] = node(0, src[3]);
    dst[1] = node(1, src[5]);
    dst[2] = node(2, src[5]);
    dst[3] = node(9, src[5]);
}
