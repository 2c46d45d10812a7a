// Debug information never takes a 16-bit value for that of a 32-bit variable.
// compile: -gVS
// flags: --ssa-rewrite --convert-relaxed-to-half
// CHECK: [[square]] = OpFMul %half
// CHECK-NOT: DebugValue _ [[square]]
// BUFFER 0:0: 3.0
// WORDS 0:1: 12.0
#version 450
layout(set = 0, binding = 0) buffer Src { mediump float src[]; };
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
void main() { mediump float square = src[0] * src[0]; dst[0] = square + src[0]; }
