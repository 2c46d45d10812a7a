#version 450
layout(triangles) in;
layout(location = 0) in vec2 uv[];
layout(location = 3) patch in float level;
void main() { gl_Position = vec4(uv[1], level, 1.0); }
