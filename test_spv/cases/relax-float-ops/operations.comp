// Loads, arithmetic and comparisons of floats are decorated. Variables and integers are not.
// flags: --relax-float-ops
// CHECK: OpDecorate [[product]] RelaxedPrecision
// CHECK: [[product]] = OpFMul
// COUNT-4: RelaxedPrecision
// BUFFER 0:1: 3.0 0
// WORDS 0:1: 3.0 1
// PEER: --relax-float-ops
#version 450
layout(set = 0, binding = 1) buffer Dst { float x; uint is_less; };
void main() { is_less += uint(x * 0.5 < x); }
