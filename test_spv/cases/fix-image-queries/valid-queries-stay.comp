// flags: --fix-image-queries
// UNCHANGED
#version 450
layout(binding = 1) buffer Dst { ivec2 dst[]; };
layout(binding = 3) uniform sampler2D map;
layout(binding = 4, r32f) uniform image2D image;
void main() {
    dst[0] = textureSize(map, 1) + textureQueryLevels(map);
    dst[1] = imageSize(image);
}
