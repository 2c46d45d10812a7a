// Relaxed arithmetic is done in 16 bits. Each value is converted once, and constants not at all.
// flags: --ssa-rewrite --convert-relaxed-to-half
// HAS: OpCapability Float16
// CHECK: [[x]] = OpFConvert %half
// CHECK: OpFMul %half [[x]] [[x]]
// CHECK: OpExtInst %half _ FMax _ %half_0x1p_1
// COUNT-2: OpFConvert
// ABSENT: OpDecorate _ RelaxedPrecision
// BUFFER 0:0: 3.0
// WORDS 0:1: 12.0
// PEER: --ssa-rewrite --convert-relaxed-to-half
#version 450
layout(set = 0, binding = 0) buffer Src { mediump float src[]; };
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
void main() { mediump float x = src[0]; dst[0] = max(x * x + x, 2.0); }
