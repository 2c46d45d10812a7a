// A cooperative load that would leave its array gives zeros, and such a store does nothing. Eight
// rows of 8 at a stride of 8 take 64 elements, so they fit from element 4 of 68 and not from 8.
// env: vulkan1.3
// older-tools: cooperative matrices are too new
// flags: --graphics-robust-access
// flags: --graphics-robust-access -O
// DIFFERS: the input is undefined
// WORDS 0:1: 5.0 0 0 0 0*4 5.0
// WORDS 0:1+71: 5.0 0*8
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 8) in;
#define Matrix coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { float seen[4]; float tile[68]; };
void main() {
    Matrix m;
    coopMatStore(Matrix(5.0), tile, src[4], src[8], gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(Matrix(6.0), tile, src[8], src[8], gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(Matrix(7.0), tile, 0, src[12], gl_CooperativeMatrixLayoutColumnMajor);
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    coopMatLoad(m, tile, src[4], src[8], gl_CooperativeMatrixLayoutRowMajor);
    seen[0] = m[0];
    coopMatLoad(m, tile, src[8], src[8], gl_CooperativeMatrixLayoutRowMajor);
    seen[1] = m[0];
    // Seven times this stride wraps around to 24.
    coopMatLoad(m, tile, src[4], src[8] * 0x04924925u, gl_CooperativeMatrixLayoutRowMajor);
    seen[2] = m[0];
}
