// Nothing is added without a query.
// flags: --array-length-from-uniform
// UNCHANGED
// REPORT: "needs_storage_buffer_sizes": false
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
void main() { o[0] = 1u; }
