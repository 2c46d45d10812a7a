// Legalizing copies the used member of all 32 vertices. Only one of them is read.
// flags: --legalize-metal -O
// ABSENT: OpVariable _ Function
// COUNT-1: OpLoad %v4float
// COUNT-1: OpLoad %v3float
#version 450
layout(vertices = 3) out;
layout(location = 0) in vec3 n[];
layout(location = 0) out vec3 o[];
void main() { o[gl_InvocationID] = n[gl_InvocationID]; gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position; }
