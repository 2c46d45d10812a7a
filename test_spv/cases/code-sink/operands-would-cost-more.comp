// Moving the product would hold two values on the way to the arm instead of one.
// flags: -O
// CHECK: OpIMul
// CHECK: OpBranchConditional
// WORDS 0:1: 6
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint product = src[2] * src[3];
    if (src[1] == 1) dst[0] = product;
}
