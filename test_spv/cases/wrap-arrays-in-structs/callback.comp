// The instruction that applies a function dictates its parameters, so they stay bare.
// env: vulkan1.3
// older-tools: cooperative matrices are too new
// flags: --wrap-arrays-in-structs
// HAS: OpFunctionParameter %_arr_float_uint_2
// HAS: OpVariable %_ptr_Function_array_wrapper
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
#define Matrix coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>
float biased(const in uint row, const in uint column, const in float x, const in float bias[2]) {
    return x + bias[1];
}
void main() {
    float bias[2] = float[](dst[0], dst[1]);
    Matrix m = Matrix(1.0);
    coopMatPerElementNV(m, m, biased, bias);
    coopMatStore(m, dst, 0, 16, 0);
}
