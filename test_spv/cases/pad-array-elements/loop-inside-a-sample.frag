// The copy loop comes between an OpSampledImage and its user, which must share a block.
// flags: --pad-array-elements
// CHECK: OpLoopMerge
// CHECK: OpSampledImage
// CHECK-NEXT: OpImageSampleImplicitLod
#version 450
layout(binding = 0) uniform texture2D map;
layout(binding = 1) uniform sampler smooth_sampler;
layout(binding = 2) uniform U { vec2 points[20]; };
layout(location = 0) out vec4 color;
vec2 last(const vec2 all[20]) { return all[19]; }
void main() { color = texture(sampler2D(map, smooth_sampler), last(points)); }
