// OpFConvert takes no matrix, so one is converted by columns, in both directions.
// flags: --convert-relaxed-to-half
// HAS: OpMatrixTimesMatrix %mat2v2half
// HAS: OpMatrixTimesVector %v2half
// HAS: OpCompositeConstruct %mat2v2float
// BUFFER 0:0: 1.0 2.0 3.0 4.0 1.0 1.0
// WORDS 0:1: 7.0 10.0 15.0 22.0 4.0 6.0
// PEER: --convert-relaxed-to-half
#version 450
layout(set = 0, binding = 0) buffer Src { mediump mat2 m; mediump vec2 v; };
layout(set = 0, binding = 1) buffer Dst { mat2 square; vec2 product; };
void main() { square = m * m; product = m * v; }
