// A Private variable stays while a callee names it.
// flags: --private-to-local
// HAS: %total = OpVariable _ Private
// HAS: %own = OpVariable _ Function
// WORDS 0:1: 6
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint total, own;
void add(uint n) { total += n; }
void main() { total = 3; own = 1; add(2); dst[0] = total + own; }
