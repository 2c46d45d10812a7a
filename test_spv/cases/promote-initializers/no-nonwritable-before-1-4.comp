// Before SPIR-V 1.4 a local cannot be NonWritable.
// flags: --promote-initializers
// HAS: %table = OpVariable _ Function _
// ABSENT: NonWritable
// WORDS 0:1: 8
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { uint table[2] = uint[](8u, 9u); dst[0] = table[dst[1]]; }
