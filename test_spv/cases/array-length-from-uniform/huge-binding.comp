// The block must fit a uniform buffer.
// flags: --array-length-from-uniform
// REFUSED: its slots would lie past the last one
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 20000) buffer A { uint v[]; } a;
void main() { o[0] = a.v.length(); }
