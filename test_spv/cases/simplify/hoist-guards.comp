// The loop may not run. A division, a load at an unknown index and a subgroup sum stay inside it.
// flags: -O
// flags: --ssa-rewrite --loop-invariant-code-motion
// CHECK: OpLoopMerge
// CHECK: OpUDiv
// CHECK: [[entry]] = OpAccessChain %_ptr_Uniform_uint
// CHECK: OpLoad %uint [[entry]]
// CHECK: OpGroupNonUniformIAdd
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2) uniform Params { uint table[4]; };
void main() {
    uint n = src[2];
    for (uint i = 0; i < n; i++) { dst[i] = 100 / n; dst[i + 4] = table[n]; dst[i + 8] = subgroupAdd(n); }
}
