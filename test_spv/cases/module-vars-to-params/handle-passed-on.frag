// A handle whose pointer is an argument travels as a pointer. NonWritable follows a storage image.
// flags: --module-vars-to-params
// HAS: OpFunctionCall %v4float %shade_ %tex %source
// COUNT-2: OpDecorate _ NonWritable
#version 450
layout(set = 0, binding = 0) uniform sampler2D tex;
layout(set = 0, binding = 1, rgba8) readonly uniform image2D source;
layout(location = 0) out vec4 color;
vec4 tap(sampler2D s) { return texture(s, vec2(0.5)); }
vec4 shade() { return tap(tex) + imageLoad(source, ivec2(0)); }
void main() { color = shade(); }
