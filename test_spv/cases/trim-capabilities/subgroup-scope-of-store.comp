// The scope Subgroup needs GroupNonUniform among memory operands too.
// env: vulkan1.3
// flags: -Os
// HAS: OpCapability GroupNonUniform
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
layout(binding = 1) subgroupcoherent buffer O { uint o; };
const bool DEBUG = false;
void main() { o = 3; if (DEBUG) o = gl_SubgroupSize; }
