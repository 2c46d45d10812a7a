// Each condition guards its arm: a division, an index, a buffer load, a store, a subgroup sum.
// flags: -O
// COUNT-5: OpBranchConditional
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint n = src[2], x = 0;
    if (n != 0) x = 100 / n;
    if (n < 4) x += uvec4(x, 1, n, 3)[n];
    if (n < 9) x += src[n];
    if (n > 1) dst[1] = x;
    if (n > 3) x = subgroupAdd(x);
    dst[0] = x;
}
