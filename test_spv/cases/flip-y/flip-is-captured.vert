// flags: --flip-y
// WARNING: transform feedback captures the flipped position of 'main'
#version 450
layout(xfb_buffer = 0) out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; };
void main() { gl_Position = vec4(1, 2, 3, 4); }
