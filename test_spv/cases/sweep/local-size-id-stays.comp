// Only an execution mode uses the constant.
// env: vulkan1.3
// flags: -O
// HAS: OpExecutionModeId %main LocalSizeId [[size]]
// HAS: OpDecorate [[size]] SpecId 3
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(local_size_x_id = 3) in;
void main() { dst[0] = 1; }
