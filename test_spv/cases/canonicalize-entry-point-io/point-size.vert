// The wrapper stores 1.0 to the existing gl_PerVertex PointSize member and adds no second
// variable; ClipDistance and CullDistance are not stored.
// env: vulkan1.2
// flags: --canonicalize-entry-point-io --emit-vertex-point-size
// COUNT-1: BuiltIn PointSize
// COUNT-1: OpVariable _ Output
// CHECK: %main = OpFunction
// CHECK: [[position]] = OpAccessChain %_ptr_Output_v4float _ %uint_0
// CHECK-NEXT: OpStore [[position]]
// CHECK-NEXT: [[size]] = OpAccessChain %_ptr_Output_float _ %uint_1
// CHECK-NEXT: OpStore [[size]] %float_1
// CHECK-NEXT: OpReturn
// DIFFERS: the point size is new
#version 450
layout(location = 0) in vec4 pos;
void main() { gl_Position = pos; gl_Position.y = -gl_Position.y; }
