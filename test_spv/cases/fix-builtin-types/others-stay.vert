// Signed inputs that are no such builtin stay as they are.
// flags: --fix-builtin-types
// UNCHANGED
#version 450
#extension GL_ARB_shader_draw_parameters : require
layout(location = 0) in int index;
void main() { gl_Position = vec4(index + gl_BaseVertexARB); }
