// The call ends the invocations whose divisor is 0, so the division may not move above it.
// flags: --ssa-rewrite --loop-invariant-code-motion
// CHECK: OpLoopMerge
// CHECK: OpFunctionCall
// CHECK: OpUDiv
#version 450
layout(location = 0) flat in uint divisor;
layout(location = 0) out uint color;
void check() { if (divisor == 0u) discard; }
void main() {
    uint d = divisor, sum = 0u;
    do { check(); sum += 1000u / d + 1u; } while (sum < 50u);
    color = sum;
}
