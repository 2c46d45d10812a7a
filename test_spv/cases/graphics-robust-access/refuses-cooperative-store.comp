// The store reaches 64 floats past its pointer, by a stride that only the buffer knows.
// env: vulkan1.3
// older-tools: the extension is too new
// flags: --graphics-robust-access
// REFUSED: OpCooperativeMatrixStoreKHR
#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x=32) in;
shared float tile[64];
layout(binding=0) buffer O { uint stride; float o[]; };
void main() {
  coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> m = coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>(1.0);
  coopMatStore(m, tile, 63, stride, gl_CooperativeMatrixLayoutRowMajor);
  barrier();
  o[0] = tile[0];
}
