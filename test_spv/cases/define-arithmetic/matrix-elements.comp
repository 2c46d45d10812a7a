// A cooperative matrix has no select or clamp, so its elements are guarded in a loop.
// env: vulkan1.3
// older-tools: cooperative matrices are too new
// flags: --define-arithmetic
// flags: --define-arithmetic -O
// DIFFERS: the input is undefined
// HAS: OpCooperativeMatrixLengthKHR
// WORDS 0:1: 7 2147483520
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
#define Matrix(T) coopmat<T, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator>
void main() {
    Matrix(int) quotient = Matrix(int)(src[7]) / Matrix(int)(src[0]);
    Matrix(int) converted = Matrix(int)(Matrix(float)(float(src[1]) * 1e20));
    dst[0] = quotient[0];
    dst[1] = converted[0];
}
