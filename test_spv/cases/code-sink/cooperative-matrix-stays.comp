// All invocations of a subgroup must take part in an operation on a cooperative matrix.
// env: vulkan1.3
// older-tools: they do not know cooperative matrices
// flags: --ssa-rewrite --code-sink
// DIFFERS: few devices have this shape of matrix
// CHECK: OpFNegate
// CHECK: OpCompositeExtract
// CHECK: OpBranchConditional
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 64) in;
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
void main() {
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> matrix;
    coopMatLoad(matrix, dst, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    float first = (-matrix)[0];
    if (gl_LocalInvocationIndex == 0) dst[64] = first;
}
