// Before SPIR-V 1.4, OpSelect takes no matrix.
// flags: -O
// ABSENT: OpSelect %mat2v2float
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { mat2 result; };
void main() { mat2 m = mat2(1); if (src[1] == 1) m = mat2(2); result = m; }
