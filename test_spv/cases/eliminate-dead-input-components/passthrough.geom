// A passthrough input is copied to the next stage, with the members that nothing reads.
// flags: --eliminate-dead-input-components=any-stage
// UNCHANGED
// NOT-JUDGED: stage
#version 450
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(passthrough, location = 0) in Surface { vec2 uv; vec3 normal; } surface[];
void main() { gl_Layer = int(surface[0].uv.x); }
