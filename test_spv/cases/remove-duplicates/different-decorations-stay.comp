// Blocks that differ in a member's decoration or an array's stride are not duplicates.
// flags: --remove-duplicates
// UNCHANGED
#version 450
layout(binding = 0, std430) readonly buffer A { uint a[4]; };
layout(binding = 1, std430) buffer B { uint b[4]; };
layout(binding = 3, std140) buffer C { uint c[4]; };
void main() { b[0] = a[1] + c[2]; }
