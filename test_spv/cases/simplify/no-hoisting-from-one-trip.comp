// A loop that never repeats gains nothing from hoisting, and the value would be held for longer.
// flags: --ssa-rewrite --loop-invariant-code-motion
// CHECK: OpLoopMerge
// CHECK: OpIMul
// WORDS 0:1: 25
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { uint a = src[5]; for (;;) { dst[0] = a * a; break; } }
