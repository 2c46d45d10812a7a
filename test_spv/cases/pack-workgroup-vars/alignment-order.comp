// The largest alignment comes first. A specialization-sized member is allowed, and a null
// initializer moves to the whole struct.
// env: vulkan1.3
// compile: -gV
// flags: --pack-workgroup-vars
// HAS: %WorkgroupVars = OpTypeStruct %v3uint %_arr_v2uint_N %bool
// HAS: [[null]] = OpConstantNull %WorkgroupVars
// HAS: %workgroup_vars = OpVariable _ Workgroup [[null]]
// ABSENT: OpMemberDecorate %WorkgroupVars
// WORDS 0:1: 5
#version 450
#extension GL_EXT_null_initializer : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
layout(constant_id = 0) const uint N = 2u;
shared bool flag;
shared uvec2 pairs[N];
shared uvec3 triple = {};
void main() { flag = true; pairs[1].y = 5u; o[0] = flag ? pairs[1].y + triple.z : 0u; }
