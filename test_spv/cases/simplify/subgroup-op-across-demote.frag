// A demote changes who takes part, even within one block.
// env: vulkan1.3
// flags: -O
// COUNT-2: OpGroupNonUniformIAdd
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out uint count;
void main() { uint before = subgroupAdd(1u); demote; count = before - subgroupAdd(1u); }
