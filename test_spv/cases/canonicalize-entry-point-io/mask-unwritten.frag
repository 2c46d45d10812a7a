// A shader that writes no mask gets the fixed one, and a second run narrows it further.
// flags: --canonicalize-entry-point-io --fixed-sample-mask=6
// CHECK: OpDecorate %gl_SampleMask BuiltIn SampleMask
// CHECK: %main = OpFunction
// CHECK: [[word]] = OpAccessChain %_ptr_Output_uint %gl_SampleMask %uint_0
// CHECK-NEXT: OpStore [[word]] %uint_6
// flags: --canonicalize-entry-point-io --canonicalize-entry-point-io --fixed-sample-mask=6
// COUNT-1: BuiltIn SampleMask
// COUNT-2: OpFunction
// HAS: OpBitwiseAnd %uint _ %uint_6
#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(1.0); }
