// The room after an array of specialized length is there for longer ones.
// flags: --struct-packing=Src:std430
// REFUSED: length is not known
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(constant_id = 0) const int count = 2;
layout(set = 0, binding = 0, std430) buffer Src { float a[count]; layout(offset = 64) float b; };
void main() { dst[0] = vec4(a[1], b, 0, 0); }
