// The instruction calls `scaled`, which reads the variable, although there is no OpFunctionCall.
// env: vulkan1.3
// older-tools: they lack cooperative matrices
// flags: -O
// CHECK: OpStore %scale
// CHECK: OpLoad _ %scale
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
#define Matrix coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>
layout(local_size_x = 32) in;
layout(set = 0, binding = 0) buffer Data { float data[]; };
float scale;
float scaled(const in uint row, const in uint column, const in float element)
{
    return element * scale;
}
void main()
{
    scale = data[0];
    Matrix m = Matrix(1.0);
    coopMatPerElementNV(m, m, scaled);
    coopMatStore(m, data, 0, 16, 0);
}
