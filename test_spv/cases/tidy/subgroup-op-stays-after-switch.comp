// Invocations with different selectors meet again only at the merge block, so the subgroup operation
// and the barrier stay behind it.
// env: vulkan1.3
// flags: -O
// CHECK: OpSelectionMerge [[merge]]
// CHECK: [[merge]] = OpLabel
// CHECK: OpPhi %bool
// CHECK: OpBranchConditional
// CHECK: OpGroupNonUniformIAdd
// CHECK: OpControlBarrier
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_subgroup_uniform_control_flow : require
layout(local_size_x=8) in;
layout(binding=0) buffer O { uint o[8]; uint r[8]; };
void f(uint i) {
  switch (i & 1u | o[0] & 0x100u) {
  case 0u: o[i] = i; break;
  case 1u: o[i] = 9; break;
  default: return;
  }
  r[i] = subgroupAdd(1u);
  barrier();
}
void main() [[subgroup_uniform_control_flow]] { f(gl_LocalInvocationIndex); r[7] += 0u; }
