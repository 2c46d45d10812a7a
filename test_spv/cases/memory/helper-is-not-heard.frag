// With no derivative or subgroup operation, nothing that a helper invocation loads can be seen.
// flags: -O
// ABSENT: OpLoad
// HAS: OpStore %color %float_7
#version 460
layout(set = 0, binding = 1) buffer Dst { float cell; };
layout(location = 0) out float color;
void main() { cell = 7.0; color = cell; }
