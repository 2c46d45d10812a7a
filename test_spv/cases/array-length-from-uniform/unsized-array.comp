// The slots of an unsized descriptor array have no end.
// env: vulkan1.2
// flags: --array-length-from-uniform
// REFUSED: it is a descriptor array without a fixed size
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 2) buffer A { uint v[]; } a[];
void main() { o[0] = a[o[1]].v.length(); }
