// With --preserve-bindings, reflection must still see all four members of the block at offsets 0,
// 16, 32 and 48. dst[0] = third.y.
// flags: -Os --preserve-bindings
// HAS: %Material = OpTypeStruct %v4uint %v4uint %v4uint %v4uint $
// HAS: OpMemberDecorate %Material 0 Offset 0
// HAS: OpMemberDecorate %Material 1 Offset 16
// HAS: OpMemberDecorate %Material 2 Offset 32
// HAS: OpMemberDecorate %Material 3 Offset 48
// WORDS 0:1: 9
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2, std140) uniform Material { uvec4 first; uvec4 second; uvec4 third; uvec4 fourth; };
void main() { dst[0] = third.y; }
