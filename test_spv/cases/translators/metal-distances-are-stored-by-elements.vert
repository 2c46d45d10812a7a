// In MSL the distances are a plain array, which cannot be assigned. Another array can.
// flags: --legalize-metal
// flags: --canonicalize-entry-point-io
// CHECK: OpFunctionCall
// CHECK: [[first]] = OpCompositeExtract %float ... 0 $
// CHECK: OpStore _ [[first]]
// CHECK: [[second]] = OpCompositeExtract %float ... 1 $
// CHECK: OpStore _ [[second]]
// HAS: OpStore %weights
#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out float weights[2];
out float gl_ClipDistance[2];
void main() {
    gl_Position = position;
    gl_ClipDistance[0] = weights[1] = position.x;
    gl_ClipDistance[1] = weights[0] = position.y;
}
