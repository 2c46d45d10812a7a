// A stride counts elements through a typed pointer, and bytes through an untyped one.
// env: vulkan1.3
// older-tools: they lack SPV_KHR_untyped_pointers
// flags: --convert-to-untyped
// HAS: OpCooperativeMatrixLoadKHR _ _ _ %uint_32
// HAS: OpCooperativeMatrixStoreKHR _ _ _ %uint_64
// DIFFERS: few devices have both extensions
#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(local_size_x = 32) in;
void main()
{
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> m;
    coopMatLoad(m, dst, 0, 2, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(m, dst, 16, 4, gl_CooperativeMatrixLayoutRowMajor);
}
