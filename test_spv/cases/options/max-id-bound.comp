// The limit is on the ids that the output needs.
// flags: --max-id-bound=5
// REFUSED: the limit is 5 (--max-id-bound)
// flags: --max-id-bound=1000
// UNCHANGED
// WORDS 0:1: 8 0
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { dst[0] = src[3] + 5; }
