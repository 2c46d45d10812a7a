// An invariant product leaves both loops.
// flags: -O
// CHECK: OpIMul
// CHECK: OpLoopMerge
// CHECK-NOT: OpIMul
// WORDS 0:1: 100
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { uint a = src[5], n = src[2]; for (uint i = 0; i < n; i++) for (uint j = 0; j < n; j++) dst[0] += a * a; }
