// No instruction reads a passthrough input, yet it is copied to the next stage.
// flags: -O
// NOT-JUDGED: stage
// HAS: %gl_in = OpVariable
// HAS: %uv = OpVariable
// ABSENT: %unread = OpVariable
#version 450
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
layout(passthrough, location = 0) in vec2 uv[];
layout(location = 1) in vec2 unread[];
void main() { gl_Layer = 1; }
