// Other invocations may see, or change, a coherent word at any time.
// flags: -O
// COUNT-2: OpLoad
// COUNT-3: OpStore
// WORDS 0:1: 4
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 0) coherent buffer Src { uint src[]; };
void main() { src[0] = 1; src[0] = 2; dst[0] = src[0] + src[0]; }
