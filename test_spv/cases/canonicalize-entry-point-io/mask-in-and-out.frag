// A one-word mask crosses as a uint both ways; the inner function rebuilds the signed array.
// flags: --canonicalize-entry-point-io
// HAS: %main_outputs = OpTypeStruct %uint $
// CHECK: %main_inner = OpFunction
// CHECK-NEXT: [[word]] = OpFunctionParameter %uint
// CHECK: [[signed]] = OpBitcast %int [[word]]
// CHECK: OpCompositeConstruct %_arr_int_uint_1 [[signed]]
#version 450
void main() { gl_SampleMask[0] = gl_SampleMaskIn[0] & 3; }
