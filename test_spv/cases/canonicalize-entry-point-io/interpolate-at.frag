// uv stays a directly accessed Input because of InterpolateAtCentroid; tint becomes a parameter.
// env: vulkan1.1
// flags: --canonicalize-entry-point-io
// CHECK: %main_inner = OpFunction
// CHECK-NEXT: OpFunctionParameter %v2float
// CHECK-NEXT: OpLabel
// CHECK: InterpolateAtCentroid %uv
// CHECK: %main = OpFunction
// CHECK: [[tint]] = OpLoad %v2float %tint
// CHECK: OpFunctionCall _ %main_inner [[tint]] $
// HAS: OpDecorate %tint NoPerspective
#version 450
layout(location = 0) in vec2 uv;
layout(location = 1) noperspective in vec2 tint;
layout(location = 0) out vec4 color;
void main() { color = vec4(interpolateAtCentroid(uv), tint); }
