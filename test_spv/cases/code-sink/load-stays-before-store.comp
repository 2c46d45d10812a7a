// A load from memory that can change stays where it is. What is computed from it moves.
// flags: -O
// CHECK: OpLoad
// CHECK: OpStore
// CHECK: OpBranchConditional
// CHECK: OpIMul
// WORDS 0:1: 15
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint old = src[5] * 3;
    src[src[5]] = 100;
    if (src[1] == 1) dst[0] = old;
}
