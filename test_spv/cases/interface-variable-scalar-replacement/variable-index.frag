// No variable can stand for an element that is chosen at run time.
// flags: --interface-variable-scalar-replacement
// REFUSED: an index into it is not a constant
#version 450
layout(location = 0) in vec4 row[2];
layout(location = 0) out vec4 color;
void main() { color = row[int(gl_FragCoord.x) & 1]; }
