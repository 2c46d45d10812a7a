// Nested short ifs leave no branch. Before SPIR-V 1.4, a vector needs a vector of conditions.
// flags: -O
// ABSENT: OpBranchConditional
// WORDS 0:1: 4 6
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uvec2 result; };
void main() {
    uint a = src[1], b = src[2];
    uvec2 v = uvec2(a, b);
    if (a == 1) { if (b == 2) v += uvec2(3, 4); else v *= 2; }
    result = v;
}
