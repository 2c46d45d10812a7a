// So has a compute shader that groups its invocations in quads, and it has barriers too.
// flags: --replace-invalid-opcode
// UNCHANGED
// DIFFERS: nothing changes
#version 450
#extension GL_NV_compute_shader_derivatives : require
layout(local_size_x = 4, derivative_group_linearNV) in;
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
void main() { barrier(); dst[gl_LocalInvocationIndex] = dFdx(float(gl_LocalInvocationIndex)); }
