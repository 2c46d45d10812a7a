// A local that stays in memory keeps its declaration. A global that became a local loses no code.
// The module embeds these comments; the braces keep a pattern from matching itself.
// env: vulkan1.2
// compile: -gVS
// flags: -O
// BUFFER 0:0: 0 1 2 3 4 5 6 7
// HAS: Debug{{Declare}} _ %cells
// HAS: Debug{{GlobalVariable}}
// ABSENT: Op{{Variable}} _ Private
// WORDS 0:1: 7
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint seed = 7;
void main() { uint cells[4]; cells[src[2]] = seed; dst[0] = cells[src[1] + 1]; }
