// flags: --flip-y
// REFUSED: a passthrough geometry shader does not write its position
#version 450
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
void main() { gl_Layer = 1; }
