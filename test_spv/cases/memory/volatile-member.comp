// Only the volatile member's accesses stay; its neighbour's loads merge.
// flags: -O
// COUNT-3: OpLoad
// COUNT-3: OpStore
// WORDS 0:1: 1
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 0) buffer Src { volatile uint port; uint plain; };
void main() { uint ignored = port + port; port = 1; port = 1; dst[0] = plain * plain; }
