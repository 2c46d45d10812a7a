// An input goes down the call graph by value, and a dynamic index reads a local copy.
// flags: --canonicalize-entry-point-io
// CHECK: %leaf_u1_ = OpFunction
// CHECK: [[id]] = OpFunctionParameter %v3uint
// CHECK: [[copy]] = OpVariable %_ptr_Function_v3uint Function
// CHECK: OpStore [[copy]] [[id]]
// CHECK: OpAccessChain %_ptr_Function_uint [[copy]]
// COUNT-3: OpFunctionParameter %v3uint
// ABSENT: OpAccessChain %_ptr_Input_uint
// WORDS 0:1: 0 10 20 1 11 21
// flags: --canonicalize-entry-point-io --canonicalize-entry-point-io
// SAME-AS: --canonicalize-entry-point-io
#version 450
layout(local_size_x = 3, local_size_y = 2) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
uint leaf(uint axis) { return gl_LocalInvocationID[axis]; }
uint middle() { return leaf(0u) * 10u + leaf(1u); }
void main() { o[gl_LocalInvocationIndex] = middle(); }
