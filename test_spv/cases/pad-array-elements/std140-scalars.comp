// a and b get padded 16-byte elements with ArrayStride kept; the vec3 array is unchanged. o[0..2]
// = words 8, 17 and 26 of 0:1.
// flags: --pad-array-elements
// HAS: OpTypeStruct %uint %uint %uint %uint $
// HAS: OpTypeStruct %v2uint %uint %uint $
// HAS: OpTypeArray %v3uint
// COUNT-3: ArrayStride 16
// BUFFER 0:1: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27
// WORDS 0:0: 8 17 26
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 1, std140) uniform U { uint a[3]; uvec2 b[2]; uvec3 c[2]; };
void main() { o[0] = a[2]; o[1] = b[1].y; o[2] = c[1].z; }
