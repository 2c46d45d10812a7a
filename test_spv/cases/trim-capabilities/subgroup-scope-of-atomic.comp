// Subgroup as a memory scope needs GroupNonUniform (VUID 07951), though the validator does not ask.
// env: vulkan1.3
// flags: -Os
// HAS: OpCapability GroupNonUniform
// ABSENT: BuiltIn SubgroupSize
#version 450
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x=8) in;
layout(binding=0) buffer O { uint counter; uint o[8]; };
const bool DEBUG = false;
void main() {
  o[gl_LocalInvocationIndex] = atomicAdd(counter, 1u, gl_ScopeSubgroup, 0, 0);
  if (DEBUG) o[0] = gl_SubgroupSize;
}
