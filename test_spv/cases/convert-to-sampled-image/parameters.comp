// A function that takes both listed and unlisted images gets a copy for each.
// flags: --convert-to-sampled-image=0:3
// COUNT-3: OpFunction
// COUNT-1: OpSampledImage
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) uniform texture2D map;
layout(set = 0, binding = 3) uniform sampler own;
layout(set = 0, binding = 4) uniform texture2D plain;
vec4 get(texture2D t, sampler s) { return textureLod(sampler2D(t, s), vec2(0.3), 0); }
void main() { dst[0] = get(map, own); dst[1] = get(plain, own); }
