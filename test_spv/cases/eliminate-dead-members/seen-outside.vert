// Outputs, storage buffers and whatever is copied into them stay whole.
// env: vulkan1.2
// flags: --eliminate-dead-members
// UNCHANGED
#version 450
struct S { float a, b; };
layout(binding = 0) buffer B { float unused; S stored; };
layout(location = 0) out Out { float x, y; };
void main() { S s = S(1.0, 2.0); stored = s; x = s.a; }
