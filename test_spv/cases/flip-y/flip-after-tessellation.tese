// The inputs' positions stay as they are.
// flags: --flip-y
// COUNT-1: OpFNegate
// WORDS primitives+129: -2.0
#version 450
layout(quads) in;
void main() { gl_Position = vec4(gl_in[0].gl_Position.y, 2, gl_TessCoord.xy); }
