// Neighbouring flags run as one, so their order does not matter, but nothing runs that none names.
// flags: --eliminate-dead-code-aggressive --ssa-rewrite --compact-ids --inline-entry-points-exhaustive
// ABSENT: OpFunctionCall
// ABSENT: OpVariable _ Function
// HAS: OpIAdd %uint _ %uint_0
// SAME-AS: --inline-entry-points-exhaustive --ssa-rewrite --eliminate-dead-code-aggressive
// WORDS 0:1: 3
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint add(uint a, uint b) { return a + b; }
void main() { dst[0] = add(src[3], 0); }
