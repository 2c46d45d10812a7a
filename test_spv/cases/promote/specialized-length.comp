// An array whose length is a specialization constant has no known parts.
// flags: --scalar-replacement
// UNCHANGED
// flags: -O
// HAS: OpDecorate %N SpecId 0
// WORDS 0:1: 5
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(constant_id = 0) const int N = 2;
void main() { uint a[N]; a[0] = 4; a[N - 1] = 5; dst[0] = a[1]; }
