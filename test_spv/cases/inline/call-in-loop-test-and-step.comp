// Bodies with branches and early returns go into a loop's test and its continue construct.
// flags: -O
// flags: --merge-blocks --inline-entry-points-exhaustive --eliminate-dead-functions
// ABSENT: OpFunctionCall
// WORDS 0:1: 1 1 0 1 0 1 0
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint next(uint i) { if (i == 0) return 1; else return i + 2; }
bool goes_on(uint i) { if (i > src[5]) return false; return true; }
void main() { for (uint i = 0; goes_on(i); i = next(i)) dst[i] = 1; }
