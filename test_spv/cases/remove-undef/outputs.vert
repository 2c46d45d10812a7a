// Outputs that may stay unwritten start as zeros, but not the builtins that the shader never names.
// flags: --remove-undef
// CHECK: [[size]] = OpAccessChain _ _ %uint_1
// CHECK-NEXT: OpStore [[size]] %float_0
// CHECK: OpBranchConditional
// COUNT-2: OpStore %sometimes
// COUNT-1: OpStore %never
// COUNT-1: OpStore %always
// COUNT-7: OpStore
// flags: --remove-undef --remove-undef
// SAME-AS: --remove-undef
#version 450
layout(location = 0) in vec4 given;
layout(location = 0) out float sometimes;
layout(location = 1) out float never;
layout(location = 2) out float always;
void main() {
    if (given.x > 0.0) {
        sometimes = 1.0;
        gl_PointSize = 2.0;
    }
    always = 3.0;
    gl_Position = given;
}
