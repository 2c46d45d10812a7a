// No shader follows a fragment shader. The argument needs both lists, and only numbers in them.
// flags: --eliminate-dead-output-stores=locations:;builtins:
// REFUSED: no vertex, tessellation or geometry shader
// flags: --eliminate-dead-output-stores=locations:1
// flags: --eliminate-dead-output-stores=locations:1,;builtins:
// flags: --eliminate-dead-output-stores=locations:a;builtins:
// flags: --eliminate-dead-output-stores=locations:;builtins:1;
// REFUSED: takes locations:N,...;builtins:N,...
#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(1.0); }
