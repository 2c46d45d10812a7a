// What both arms compute is computed once, before the if.
// flags: -O
// COUNT-1: Sin
// COUNT-1: Cos
// CHECK: OpFMul
// CHECK: OpBranchConditional
// BUFFER 0:2: 1.0 2.0 1 0 9.0 18.0 27.0 36.0
// WORDS 0:1: 4.0 0
#version 450
layout(set = 0, binding = 1) buffer Dst { float f[16]; };
layout(set = 0, binding = 2) uniform U { float x, y; int a, b; vec4 v; };
void main() { if (a > 0) f[0] = 4.0 + sin(x - 1.0) * cos(y); else f[1] = sin(x - 1.0) * cos(y); }
