// The function that is applied to each element is not called, so its variable stays apart.
// env: vulkan1.3
// older-tools: cooperative matrices are too new
// flags: --pack-workgroup-vars
// HAS: %WorkgroupVars = OpTypeStruct %uint $
// COUNT-2: OpAccessChain _ %table
// flags: --module-vars-to-params
// REFUSED: OpCooperativeMatrixPerElementOpNV fixes its parameters
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
#define Matrix coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>
shared float table[32];
shared uint count;
float biased(const in uint row, const in uint column, const in float x) { return x + table[row]; }
void main() {
    table[gl_LocalInvocationIndex] = atomicAdd(count, 1);
    barrier();
    Matrix m = Matrix(1.0);
    coopMatPerElementNV(m, m, biased);
    coopMatStore(m, dst, 0, 16, 0);
}
