// No barrier and no builtin without shared memory in use.
// flags: --zero-init-workgroup-memory
// UNCHANGED
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
shared uint idle;
void main() { o[0] = 1u; }
