// The inlined branch comes between an OpSampledImage and its user, which must share a block.
// flags: -O
// flags: --inline-entry-points-exhaustive
// CHECK: OpSelectionMerge
// CHECK: OpSampledImage
// CHECK-NOT: OpLabel
// CHECK: OpImageSampleImplicitLod
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 3) uniform texture2D picture;
layout(set = 0, binding = 4) uniform sampler filtering;
layout(location = 0) out vec4 color;
vec2 place() { [[dont_flatten]] if (src[0] == 0) return vec2(0.25); return vec2(0.75); }
void main() { color = texture(sampler2D(picture, filtering), place()); }
