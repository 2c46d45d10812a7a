// Blocks, arrays of them and BufferBlocks are untouched.
// env: vulkan1.0
// flags: --wrap-cbuffer-elements
// UNCHANGED
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(binding = 2) uniform U { uint a[2]; } u[2];
void main() { dst[0] = u[1].a[1]; }
