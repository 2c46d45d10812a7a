#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 shade;
layout(location = 1) out vec4 unread;
void main() { gl_Position = shade = position; unread = position * 2; }
