// Another scope does not need GroupNonUniform, and nor does a value that equals Subgroup.
// env: vulkan1.3
// flags: -Os
// ABSENT: OpCapability GroupNonUniform
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
layout(binding = 1) workgroupcoherent buffer O { uint o; };
const bool DEBUG = false;
void main() { o = 3; if (DEBUG) o = gl_SubgroupSize; }
