// Twelve instructions are too many to run on the other path too, unless size is the goal.
// flags: -O
// COUNT-1: OpBranchConditional
// flags: -Os
// ABSENT: OpBranchConditional
// COUNT-1: OpSelect
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint h = src[5], k = src[7];
    if (h > 3) {
        h = (h ^ h >> 15) * k;
        h = (h ^ h >> 13) * k;
        h = (h ^ h >> 11) * k;
        h = (h ^ h >> 16) * k;
    }
    dst[0] = h;
}
