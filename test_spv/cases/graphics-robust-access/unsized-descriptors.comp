// A shader cannot ask how many descriptors there are.
// env: vulkan1.2
// flags: --graphics-robust-access
// REFUSED: it is an array without a size
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
layout(binding = 2) buffer B { uint v; } b[];
void main() { o[0] = b[o[0]].v; }
