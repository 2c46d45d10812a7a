// An unknown index may overwrite the word that was just stored.
// flags: -O
// WORDS 0:1: 0 0 9 9
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { uint i = src[2]; dst[2] = 7; dst[i] = 9; dst[3] = dst[2]; }
