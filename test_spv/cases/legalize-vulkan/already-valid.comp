// Still valid, with the same bindings and layout. o[0] = 1.
// env: vulkan1.3
// flags: --legalize-vulkan
// UNCHANGED
// WORDS 0:0: 1
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
void main() { o[0] = 1u; }
