// The shader's own point size wins; 1.0 serves the paths that write none.
// flags: --canonicalize-entry-point-io --emit-vertex-point-size
// CHECK: %main = OpFunction
// CHECK: [[size]] = OpAccessChain %_ptr_Private_float _ %uint_1
// CHECK-NEXT: OpStore [[size]] %float_1
// CHECK: OpFunctionCall
// CHECK-NOT: %float_1
// DIFFERS: the point size was undefined on one path
#version 450
layout(location = 0) in vec4 position;
void main() {
    gl_Position = position;
    if (position.x > 0.0) gl_PointSize = 4.0;
}
