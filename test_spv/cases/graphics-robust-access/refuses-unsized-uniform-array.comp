// OpArrayLength may not measure a uniform block (VUID 11805).
// env: vulkan1.3
// older-tools: the extension is too new
// flags: --graphics-robust-access
// REFUSED: not in a storage buffer
#version 450
#extension GL_EXT_uniform_buffer_unsized_array : require
layout(local_size_x=1) in;
layout(binding=0) uniform U { vec4 head; vec4 v[]; };
layout(binding=1) buffer O { vec4 o; int i; };
void main() { o = v[i]; }
