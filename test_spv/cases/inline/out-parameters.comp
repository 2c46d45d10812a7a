// Copied and moved bodies take their arguments, and hand back results through pointers.
// flags: -O
// flags: --inline-entry-points-exhaustive --eliminate-dead-functions
// COUNT-1: OpFunction
// WORDS 0:1: 13 2 4
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint twice(inout uint x) { x *= 2; return x; }
void divide(uint n, out uint half_of, out uint rest) { half_of = n / 2; rest = twice(n) % 5; }
void main() { uint x = src[2], rest; divide(27, dst[0], rest); dst[1] = x; dst[2] = twice(x); }
