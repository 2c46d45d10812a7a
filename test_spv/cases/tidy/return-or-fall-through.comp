// A case either returns or falls into the next one, which the inlined function's wrapper must allow.
// flags: -O
// ABSENT: OpFunctionCall
// WORDS 0:1: 5 17 12
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint weigh(uint kind, uint x) {
    switch (kind) {
    case 0: if (x == 5) return x; x += 1;
    default: x += 10;
    }
    return x;
}
void main() { dst[0] = weigh(src[0], src[5]); dst[1] = weigh(src[0], src[6]); dst[2] = weigh(src[1], src[2]); }
