// An instruction stays at 32 bits if its constant would become infinity or zero in 16.
// A specialization constant keeps its type, and is converted.
// flags: --convert-relaxed-to-half
// HAS: OpFMul %float _ %float_1000000
// HAS: OpExtInst %float _ FMax
// HAS: %scale = OpSpecConstant %float 4
// HAS: OpFConvert %half %scale
// BUFFER 0:0: 0.5 0.0
// WORDS 0:1: 500000.0 1.0e-8 2.0
#version 450
layout(set = 0, binding = 0) buffer Src { mediump float src[]; };
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
layout(constant_id = 0) const mediump float scale = 4.0;
void main() { dst[0] = src[0] * 1e6; dst[1] = max(src[1], 1e-8); dst[2] = src[0] * scale; }
