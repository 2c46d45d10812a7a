// Refused with a message naming 0:0 and OpImageGather.
// env: vulkan1.1
// flags: --lower-external-textures=0:0
// REFUSED: external texture 0:0
// REFUSED: OpImageGather
#version 450
layout(set = 0, binding = 0) uniform sampler2D video;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = textureGather(video, uv); }
