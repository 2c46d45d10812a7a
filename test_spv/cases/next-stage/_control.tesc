#version 450
layout(vertices = 3) out;
layout(location = 0) in vec2 uv[];
layout(location = 0) out vec2 passed[];
void main() { passed[gl_InvocationID] = uv[gl_InvocationID]; }
