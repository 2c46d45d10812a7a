// A fetch takes the image out of the sampled image that was just made of it.
// flags: -O
// ABSENT: {{OpSampledImage|OpImage}}
#version 450
layout(set = 0, binding = 0) uniform texture2D image;
layout(set = 0, binding = 1) uniform sampler nearest;
layout(location = 0) out vec4 color;
void main() { color = texelFetch(sampler2D(image, nearest), ivec2(1, 2), 0); }
