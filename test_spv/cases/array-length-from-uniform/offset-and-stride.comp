// A uvec4[2] uniform appears at 0:30 and sizes are reported as needed. o[0] = (slot 5 - 16) / 16,
// o[1] = slot 0 / 4; the input uses BufferBlock.
// env: vulkan1.0
// flags: --array-length-from-uniform
// HAS: %StorageBufferSizes = OpTypeStruct %_arr_v4uint_uint_2
// HAS: OpDecorate %storage_buffer_sizes Binding 30
// ABSENT: OpArrayLength
// REPORT: "needs_storage_buffer_sizes": true
// flags: --array-length-from-uniform
// BUFFER 0:30: 40 0 0 0 0 70 0 0
// DIFFERS: these are not the sizes of the buffers
// WORDS 0:0: 3 10
// flags: --array-length-from-uniform --array-length-from-uniform
// BUFFER 0:30: 8 0 0 0 0 12 0 0
// DIFFERS: these are not the sizes of the buffers
// WORDS 0:0: 0 2
// flags: --array-length-from-uniform=0:5
// REFUSED: cannot put 'storage_buffer_sizes' at binding 0:5
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 5, std430) buffer Points { uint count; vec3 p[]; };
void main() { o[0] = uint(p.length()); o[1] = uint(o.length()); }
