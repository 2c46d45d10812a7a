// The function that is applied to each element can be passed no input, so it reads its own.
// env: vulkan1.3
// older-tools: cooperative matrices are too new
// flags: --canonicalize-entry-point-io
// HAS: OpAccessChain _ %gl_WorkGroupID
// HAS: OpFunctionCall %void %main_inner $
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
#define Matrix coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>
float biased(const in uint row, const in uint column, const in float x) { return x + gl_WorkGroupID.x; }
void main() {
    Matrix m = Matrix(1.0);
    coopMatPerElementNV(m, m, biased);
    coopMatStore(m, dst, 0, 16, 0);
}
