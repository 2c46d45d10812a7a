// VertexIndex and InstanceIndex become uint with OpBitcast after each load, also in the called
// function; the signed remainder is unchanged.
// env: vulkan1.0
// flags: --fix-builtin-types
// HAS: %gl_VertexIndex = OpVariable %_ptr_Input_uint
// HAS: %gl_InstanceIndex = OpVariable %_ptr_Input_uint
// CHECK: [[instance]] = OpLoad %uint %gl_InstanceIndex
// CHECK-NEXT: OpBitcast %int [[instance]]
// CHECK: [[vertex]] = OpLoad %uint %gl_VertexIndex
// CHECK-NEXT: OpBitcast %int [[vertex]]
// CHECK: OpSMod %int
#version 450
float lane() { return float((gl_VertexIndex - 3) % 2); }
void main() { gl_Position = vec4(lane(), float(gl_InstanceIndex), 0.0, 1.0); }
