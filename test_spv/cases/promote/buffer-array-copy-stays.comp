// A storage buffer may change after the copy is made.
// flags: -O
// flags: --copy-propagate-arrays
// WORDS 0:1: 2
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 0) buffer Src { uint table[4]; uint at; };
void main() { uint copy[4] = table; table[2] = 9; dst[0] = copy[at - 2]; }
