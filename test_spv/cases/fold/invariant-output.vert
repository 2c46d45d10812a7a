// Another shader must get the same position from the same expression, so nothing is reassociated.
// flags: -O
// COUNT-2: OpVectorTimesScalar
#version 450
layout(location = 0) in vec4 position;
invariant gl_Position;
void main() { gl_Position = position * 0.3 * 0.7; }
