// The device decides how many elements of a matrix an invocation holds.
// env: vulkan1.3
// older-tools: cooperative matrices are too new
// flags: --graphics-robust-access
// CHECK: OpCooperativeMatrixLengthKHR
// CHECK: [[index]] = OpExtInst _ _ SClamp
// CHECK: OpAccessChain _ %m [[index]]
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(set = 0, binding = 1) buffer Dst { int index; float dst; };
#define Matrix coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>
void main() { Matrix m = Matrix(1.0); dst = m[index]; }
