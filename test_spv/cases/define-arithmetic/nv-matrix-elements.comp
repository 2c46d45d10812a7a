// NVIDIA's cooperative matrices are guarded as Khronos' are, but have their own length.
// env: vulkan1.2
// flags: --define-arithmetic
// flags: --define-arithmetic -O
// DIFFERS: the input is undefined
// CHECK: OpCooperativeMatrixLengthNV
// CHECK: [[divisor]] = OpSelect %int _ %int_1
// CHECK: OpSDiv %int _ [[divisor]]
// CHECK: OpExtInst %float _ NClamp
// CHECK: OpConvertFToS
#version 460
#extension GL_NV_cooperative_matrix : require
#extension GL_NV_integer_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
#define Integers icoopmatNV<32, gl_ScopeSubgroup, 8, 8>
#define Floats fcoopmatNV<32, gl_ScopeSubgroup, 8, 8>
void main() {
    Integers quotient = Integers(src[7]) / Integers(src[0]);
    Integers converted = Integers(Floats(float(src[1]) * 1e20));
    dst[0] = quotient[0];
    dst[1] = converted[0];
}
