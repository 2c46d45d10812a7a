// The descriptor's index is clamped before that buffer is measured, and stays non-uniform.
// env: vulkan1.2
// flags: --graphics-robust-access
// HAS: OpDecorate [[block]] NonUniform
// CHECK: [[which]] = OpExtInst %int _ SClamp _ %int_0 %int_2
// CHECK: [[block]] = OpAccessChain %_ptr_StorageBuffer_B %b [[which]] $
// CHECK: OpArrayLength %uint [[block]] 1
// DIFFERS: the input reads out of bounds
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 0, std430) buffer Src { int src[]; };
layout(set = 0, binding = 3, std430) buffer B { uint head; uint tail[]; } b[3];
void main() { o[0] = b[nonuniformEXT(src[0])].tail[src[1]]; }
