// Sampling and derivatives exist only at 32 bits, and the interface keeps its types.
// flags: --convert-relaxed-to-half
// CHECK: [[texel]] = OpImageSampleImplicitLod %v4float
// CHECK-NEXT: OpFConvert %v4half [[texel]]
// HAS: OpDPdx %v2float
// HAS: OpVectorTimesScalar %v4half
// ABSENT: OpTypePointer _ %{{.*half}}
// DIFFERS: 16-bit rounding
// PEER: --convert-relaxed-to-half
#version 450
precision mediump float;
layout(set = 0, binding = 0) uniform mediump sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out vec2 slope;
void main() { color = texture(picture, uv) * 0.5; slope = dFdx(uv); }
