// A product with a power of two, on either side and of either sign, becomes a shift.
// flags: --strength-reduction
// CHECK: OpShiftLeftLogical %uint _ %uint_3
// CHECK: OpShiftLeftLogical %uint _ %uint_1
// CHECK: OpShiftLeftLogical %int _ %uint_31
// ABSENT: OpIMul
// WORDS 0:1: 24 10 0x80000000
// PEER: --strength-reduction
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { dst[0] = src[3] * 8; dst[1] = 2 * src[5]; dst[2] = int(src[7]) * int(0x80000000); }
