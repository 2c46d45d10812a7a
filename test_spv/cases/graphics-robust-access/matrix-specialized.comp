// The test holds for any size and layout that specialization may choose, and for a runtime array.
// Eight columns of 8 at a stride of 8 take 64 elements, so they fit from element 960 of 1,024.
// env: vulkan1.3
// older-tools: cooperative matrices are too new
// flags: --graphics-robust-access
// flags: --graphics-robust-access --freeze-spec-const -O
// DIFFERS: the input is undefined
// WORDS 0:1+959: 0 5.0*64
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
layout(local_size_x = 8) in;
layout(constant_id = 0) const uint SIDE = 8;
layout(constant_id = 1) const int LAYOUT = gl_CooperativeMatrixLayoutColumnMajor;
#define Matrix coopmat<float, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseAccumulator>
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
void main() {
    coopMatStore(Matrix(5.0), dst, src[960], src[8], LAYOUT);
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    coopMatStore(Matrix(6.0), dst, src[964], 8, LAYOUT);
}
