// Converting a float that the integer cannot hold is undefined behaviour, and the test excludes it.
// flags: -O
// CHECK: OpBranchConditional
// CHECK: OpConvertFToU
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { float x = float(src[3]) * 0.5; uint n = 0; if (x < 100.0) n = uint(x); dst[0] = n; }
