// A struct that follows the rule stays. One that is tighter than the rule would have to grow.
// flags: --struct-packing=Src:std430
// UNCHANGED
// flags: --struct-packing=Src:std140
// REFUSED: member 1 lies at a lower offset
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 0, std430) buffer Src { float a; float b[2]; };
void main() { dst[0] = vec4(a, b[1], 0, 0); }
