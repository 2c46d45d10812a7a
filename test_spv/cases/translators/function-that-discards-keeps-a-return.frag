// GLSL wants a return statement in a function with a result, even in one that always discards.
// flags: -Os
// CHECK: = OpFunction %float
// CHECK: OpBranchConditional %false
// CHECK: OpReturnValue %float_0
// CHECK: OpKill
#version 450
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 0) buffer Log { float log[]; };
float reject() {
    log[0] = log[1] = log[2] = log[3] = log[4] = log[5] = log[6] = log[7] = 1.0;
    log[8] = log[9] = log[10] = log[11] = log[12] = log[13] = log[14] = log[15] = 2.0;
    bool strict = true;
    if (strict) discard;
    return 1.0;
}
void main() {
    color = given;
    if (given.x < 0.25) color.x = reject();
    if (given.y < 0.25) color.y = reject();
    if (given.z < 0.25) color.z = reject();
}
