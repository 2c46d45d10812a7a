// The input and ClipDistance keep their array types; the local copy is wrapped and converted at
// the load.
// flags: --wrap-arrays-in-structs
// HAS: %d = OpVariable %_ptr_Input__arr_float_uint_2
// HAS: %gl_PerVertex = OpTypeStruct %v4float %_arr_float_uint_2
// CHECK: %t = OpVariable %_ptr_Function_array_wrapper
// CHECK: [[bare]] = OpLoad %_arr_float_uint_2 %d
// CHECK-NEXT: OpCompositeConstruct %array_wrapper [[bare]]
#version 450
layout(location = 0) in float d[2];
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; };
void main() { float t[2] = d; t[0] += 1.0; gl_ClipDistance = t; gl_Position = vec4(0.0); }
