// A struct keeps its type, so a member is converted after it has been taken out.
// flags: --relax-float-ops --convert-relaxed-to-half
// CHECK: [[member]] = OpCompositeExtract %float
// CHECK-NEXT: OpFConvert %half [[member]]
// BUFFER 0:0: 3.0
// WORDS 0:1: 6.0
#version 450
layout(set = 0, binding = 0) buffer Src { mediump float src[]; };
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
struct Pair { float a, b; };
Pair pair() { return Pair(src[0], 1.0); }
void main() { dst[0] = pair().a * 2.0; }
