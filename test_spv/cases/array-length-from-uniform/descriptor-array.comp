// The uniform appears at 1:0 and joins the interface. o[k] = slot (2 + k) / 8.
// env: vulkan1.2
// flags: --array-length-from-uniform=1:0
// HAS: OpEntryPoint ... %storage_buffer_sizes
// HAS: OpDecorate %storage_buffer_sizes DescriptorSet 1
// HAS: OpDecorate %storage_buffer_sizes Binding 0
// ABSENT: OpArrayLength
// CHECK: OpIAdd %uint %uint_2
// CHECK: OpUDiv %uint _ %uint_8
// flags: --array-length-from-uniform=1:0
// BUFFER 1:0: 0 0 16 80 31 0 0 0
// DIFFERS: these are not the sizes of the buffers
// WORDS 0:0: 2 10 3
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 2, std430) buffer B { uvec2 v[]; } b[3];
void main() { for (int k = 0; k < 3; k++) o[k] = uint(b[k].v.length()); }
