// The image is volatile only as a parameter, two calls down. Its unused reads stay.
// flags: -O
// ABSENT: OpFunctionCall
// HAS: OpDecorate %flags Volatile
// COUNT-2: OpImageRead
#version 450
#extension GL_EXT_shader_image_load_formatted : require
layout(binding = 0) uniform uimage2D flags;
layout(binding = 1) buffer Dst { uint dst; };
void touch(volatile uimage2D image) { imageLoad(image, ivec2(0)); }
void touch_twice(uimage2D image) { touch(image); touch(image); }
void main() { touch_twice(flags); dst = 1; }
