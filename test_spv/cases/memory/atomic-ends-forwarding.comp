// An atomic reads the store before it and changes the word, though its result is unused.
// flags: -O
// WORDS 0:1: 1 8
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { dst[0] = 5; atomicAdd(dst[0], 3); uint seen = dst[0]; dst[0] = 1; dst[1] = seen; }
