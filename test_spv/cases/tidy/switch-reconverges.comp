// Under maximal reconvergence, the sum after the switch counts all who stay. In a case it need not.
// env: vulkan1.3
// flags: -O
// flags: --merge-return
// CHECK: OpSelectionMerge [[merge]]
// CHECK: [[merge]] = OpLabel
// CHECK: OpPhi %bool
// CHECK: OpBranchConditional
// CHECK: OpGroupNonUniformIAdd
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_maximal_reconvergence : require
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(local_size_x = 4) in;
uint count(uint me) {
    switch (me) { case 0: case 1: case 2: dst[8 + me] = 1; break; default: return 0; }
    return subgroupAdd(1u);
}
void main() [[maximally_reconverges]] { dst[gl_LocalInvocationIndex] = count(gl_LocalInvocationIndex); }
