// A chain of && becomes nested ifs without a phi. Each load stays behind its test: the buffer may
// end before it, and under robustBufferAccess a load past the end may spoil one up to 16 bytes away.
// One branch on all the tests would take a few instructions less, but no fewer cycles on the whole.
// flags: -O
// ABSENT: OpPhi
// CHECK: OpLoad
// CHECK: OpBranchConditional
// CHECK: OpLoad
// CHECK: OpBranchConditional
// CHECK: OpLoad
// CHECK: OpBranchConditional
// BUFFER 0:2: 1.0 2.0 1 0 9.0 18.0 27.0 36.0
// WORDS 0:1: 1.0 0
#version 450
layout(set = 0, binding = 1) buffer Dst { float f[16]; };
layout(set = 0, binding = 2) uniform U { float x, y; int a, b; vec4 v; };
void main() {
    if (x > 0.0 && y > 0.0 && a > 0) f[0] = 1.0;
    if (v.x > 0.0 && b > 0) f[1] = 1.0;
}
