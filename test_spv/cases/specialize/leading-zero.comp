// spirv-opt reads 010 as 8, and a person as 10.
// flags: --specialize=0:010
// flags: --set-spec-const-default-value=0:010
// REFUSED: not '010'
// flags: --specialize=0:0
// DIFFERS: the constant changes
// WORDS 0:1: 1
#version 450
layout(constant_id = 0) const uint count = 4;
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { dst[0] = count + 1; }
