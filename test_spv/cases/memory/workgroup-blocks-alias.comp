// Workgroup blocks overlay each other, so a store to one that is never read by name still counts.
// env: vulkan1.2
// flags: -O
// CHECK: OpStore _ %uint_1
// CHECK: OpStore _ %uint_2
// CHECK: OpLoad
#version 460
#extension GL_EXT_shared_memory_block : require
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
shared One { uint word; } one;
shared Other { uint word; } other;
void main() { one.word = 1; other.word = 2; dst[0] = one.word; }
