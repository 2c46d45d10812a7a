// Only the function that is applied to each element names `bias`.
// env: vulkan1.3
// older-tools: cooperative matrices are too new
// flags: --remove-unused-interface-variables
// UNCHANGED
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(set = 0, binding = 0) buffer Bias { float bias[]; };
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
#define Matrix coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>
float biased(const in uint row, const in uint column, const in float x) { return x + bias[row]; }
void main() {
    Matrix m = Matrix(1.0);
    coopMatPerElementNV(m, m, biased);
    coopMatStore(m, dst, 0, 16, 0);
}
