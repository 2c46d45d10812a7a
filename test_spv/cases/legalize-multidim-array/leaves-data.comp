// Arrays of data, and arrays of descriptors with one level, stay.
// flags: --legalize-multidim-array
// UNCHANGED
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) uniform sampler2D maps[2];
shared vec4 grid[2][2];
void main() { grid[1][0] = textureLod(maps[1], vec2(0.3), 0); dst[0] = grid[1][0]; }
