// Constant indices inside their object need nothing.
// flags: --graphics-robust-access
// UNCHANGED
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
void main() { uvec2 v[2]; v[1].y = 3u; o[0] = v[1].y; }
