// No shader comes before a vertex shader.
// flags: --analyze-live-input
// REFUSED: no tessellation, geometry or fragment shader
#version 450
void main() { gl_Position = vec4(0.0); }
