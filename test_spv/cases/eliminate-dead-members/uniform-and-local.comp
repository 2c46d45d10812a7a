// Unread members go, from constants and constructions too; the others keep their offsets.
// flags: --eliminate-dead-members
// HAS: %U = OpTypeStruct %uint $
// HAS: OpMemberDecorate %U 0 Offset 16
// HAS: OpMemberName %U 0 "used"
// HAS: %S = OpTypeStruct %uint $
// WORDS 0:1: 4 9
// flags: --eliminate-dead-members --preserve-bindings
// HAS: %U = OpTypeStruct %v4uint %uint %uint $
// HAS: %S = OpTypeStruct %uint $
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2) uniform U { uvec4 before; uint used; uint after; };
struct S { float unused; uint value; };
uint value_of(S s) { return s.value; }
void main() { dst[0] = value_of(S(1.0, used)); dst[1] = value_of(S(2.0, 9u)); }
