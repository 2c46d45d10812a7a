// Ten invariant vectors would hold 40 registers, where their one operand holds 4. Those that are
// too many go back into the loop, and the rest stay hoisted. Hoisting alone takes them all.
// flags: -O
// CHECK: OpIMul
// CHECK: OpLoopMerge
// CHECK: OpIMul
// WORDS 0:1: 12 15 18 21 20
// flags: --ssa-rewrite --loop-invariant-code-motion
// CHECK: OpLoopMerge
// CHECK-NOT: OpIMul
#version 460
layout(set = 0, binding = 0) buffer Src { uvec4 src[]; };
layout(set = 0, binding = 1) buffer Dst { uvec4 dst[]; };
void main() {
    uvec4 a = src[1];
    for (uint i = 0; i < src[0].z; i++) {
        dst[0] = a * 3; dst[1] = a * 5; dst[2] = a * 6; dst[3] = a * 7; dst[4] = a * 9;
        dst[5] = a * 10; dst[6] = a * 11; dst[7] = a * 12; dst[8] = a * 13; dst[9 + i] = a * 14;
    }
}
