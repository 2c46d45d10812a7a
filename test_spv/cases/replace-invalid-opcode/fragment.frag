// A fragment shader has derivatives.
// flags: --replace-invalid-opcode
// UNCHANGED
#version 450
layout(location = 0) out float slope;
void main() { slope = dFdx(gl_FragCoord.x); }
