// The smallest integer divided by -1 is undefined behaviour, and the test excludes it.
// flags: --ssa-rewrite --if-conversion
// CHECK: OpSelect
// CHECK: OpBranchConditional
// CHECK: OpSDiv
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { int x = int(src[9]); if (x > 0) x /= 3; if (x > 1) x /= -1; dst[0] = x; }
