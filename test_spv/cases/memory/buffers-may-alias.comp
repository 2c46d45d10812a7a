// Two descriptors may lead to one buffer, so readonly does not make a word constant.
// flags: -O
// COUNT-2: OpLoad
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 0) readonly buffer Src { uint src[]; };
void main() { dst[1] = src[0] + 1; dst[2] = src[0]; }
