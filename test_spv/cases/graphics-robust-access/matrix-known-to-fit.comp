// Constants show that the matrix fits: 8 rows of two vec4 each.
// env: vulkan1.3
// older-tools: cooperative matrices are too new
// flags: --graphics-robust-access
// ABSENT: OpBranchConditional
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
layout(local_size_x = 8) in;
#define Matrix coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>
layout(set = 0, binding = 1) buffer Dst { vec4 tile[16]; };
void main() { coopMatStore(Matrix(5.0), tile, 0, 2, gl_CooperativeMatrixLayoutRowMajor); }
