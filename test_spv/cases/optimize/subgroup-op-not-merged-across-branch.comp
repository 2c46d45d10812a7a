// The sum inside the branch sees fewer active invocations than the one before it; the two must not
// be merged. The two identical sums before the branch may be. With 4 invocations in one subgroup:
// dst[0..3] = 8, 10, 8, 10.
// flags: -O
// COUNT-2: OpGroupNonUniformIAdd
// CHECK: OpBranchConditional
// CHECK: OpGroupNonUniformIAdd
// WORDS 0:1: 8 10 8 10
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
void main() {
    uint me = gl_LocalInvocationIndex;
    uint r = subgroupAdd(1u) + subgroupAdd(1u);
    if ((me & 1u) == 1u) r += subgroupAdd(1u);
    dst[me] = r;
}
