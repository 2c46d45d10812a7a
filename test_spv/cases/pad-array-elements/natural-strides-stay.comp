// Arrays whose stride is the std430 one are untouched.
// flags: --pad-array-elements
// UNCHANGED
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
struct S { uvec3 v; uint w[2]; };
layout(set = 0, binding = 0, std430) buffer Src { uvec3 v[2]; mat2 m[2]; S s[]; };
void main() { dst[0] = v[1].x + s[1].w[1]; }
