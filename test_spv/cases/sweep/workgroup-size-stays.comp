// No instruction uses the WorkgroupSize constant, yet it sizes the workgroup.
// flags: -O
// flags: --eliminate-dead-const
// HAS: OpDecorate _ BuiltIn WorkgroupSize
// HAS: OpDecorate _ SpecId 3
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(local_size_x_id = 3) in;
void main() { dst[0] = 1; }
