// The sum runs among those who break on the same trip. In the merge block it would count everyone.
// flags: -O
// flags: --merge-blocks
// CHECK: OpLoopMerge [[merge]]
// CHECK: OpGroupNonUniformIAdd
// CHECK: [[merge]] = OpLabel
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(local_size_x = 4) in;
void main() {
    uint me = gl_LocalInvocationIndex, count;
    for (uint i = 0;; i++) if (i == me) { count = subgroupAdd(1u); break; }
    dst[me] = count;
}
