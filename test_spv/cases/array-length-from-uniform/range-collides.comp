// A descriptor array takes a slot for each element.
// flags: --array-length-from-uniform
// REFUSED: at 0:3 both need slot 3
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 2) buffer A { uint v[]; } a[2];
layout(set = 0, binding = 3) buffer B { uint v[]; } b;
void main() { o[0] = a[0].v.length() + b.v.length(); }
