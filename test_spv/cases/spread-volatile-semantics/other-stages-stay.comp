// A compute invocation stays in its subgroup.
// flags: --spread-volatile-semantics
// UNCHANGED
#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(binding = 1) buffer Dst { uint dst[]; };
void main() { dst[0] = gl_SubgroupInvocationID; }
