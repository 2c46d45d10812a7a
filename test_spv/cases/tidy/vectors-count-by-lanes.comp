// Three instructions on four lanes are twelve operations, too many to run on both paths. They are
// few enough where size is the goal.
// flags: -O
// ABSENT: OpSelect
// WORDS 0:1: 16 20 32 32
// flags: -Os
// ABSENT: OpBranchConditional
#version 460
layout(set = 0, binding = 0) buffer Src { uvec4 src[]; };
layout(set = 0, binding = 1) buffer Dst { uvec4 dst[]; };
void main() {
    uvec4 a = src[1], b = src[2];
    if (a.x == 4) a = ((a + b) ^ a) + b;
    dst[0] = a;
}
