// An array stays separate, as with spirv-opt.
// flags: --convert-to-sampled-image=0:3
// UNCHANGED
// WARNING: is an array
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) uniform texture2D maps[2];
layout(set = 0, binding = 4) uniform sampler filtering;
void main() { dst[0] = textureLod(sampler2D(maps[1], filtering), vec2(0.3), 0); }
