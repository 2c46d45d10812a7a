// A storage image cannot be part of a sampled image.
// flags: --convert-to-sampled-image=0:3
// REFUSED: cannot be sampled
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3, rgba32f) uniform image2D map;
void main() { dst[0] = imageLoad(map, ivec2(0)); }
