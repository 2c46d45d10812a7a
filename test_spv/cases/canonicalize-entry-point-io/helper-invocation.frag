// HelperInvocation can change while the shader runs, so it is read where it was.
// flags: --canonicalize-entry-point-io
// CHECK: %main_inner = OpFunction
// CHECK: OpLoad %bool %gl_HelperInvocation
// CHECK: %main = OpFunction
// CHECK-NOT: %gl_HelperInvocation
#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(gl_HelperInvocation ? 0.0 : 1.0); }
