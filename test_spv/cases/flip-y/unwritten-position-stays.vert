// flags: --flip-y
// UNCHANGED
#version 450
void main() { gl_PointSize = 2.0; }
