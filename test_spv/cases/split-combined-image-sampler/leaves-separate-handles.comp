// An image and a sampler that the code joins are split already.
// flags: --split-combined-image-sampler
// UNCHANGED
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) uniform texture2D map;
layout(set = 0, binding = 4) uniform sampler filtering;
void main() { dst[0] = textureLod(sampler2D(map, filtering), vec2(0.3), 0); }
