// A store that is overwritten before any read goes, and so does one that changes nothing.
// flags: -O
// COUNT-1: OpStore
// WORDS 0:1: 2 0
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { dst[1] = dst[1]; dst[0] = 1; dst[0] = 2; }
