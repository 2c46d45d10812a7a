// A value that both arms need, or the code after them, stays in front.
// flags: -O
// CHECK: OpBitReverse
// CHECK: OpBitCount
// CHECK: OpBranchConditional
// WORDS 0:1: 0x80000000 2 0 2
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint both = bitfieldReverse(src[1]), after = bitCount(src[3]);
    if (src[4] > 0) { dst[0] = both; dst[1] = after; } else dst[2] = both;
    dst[3] = after;
}
