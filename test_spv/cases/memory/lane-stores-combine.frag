// Lanes that are read and written one by one move as vectors.
// flags: -O
// ABSENT: OpAccessChain
// COUNT-1: OpLoad
// COUNT-1: OpStore
#version 450
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 target;
void main() { target.x = color.z; target.y = color.y; target.z = color.x; target.w = color.w; }
