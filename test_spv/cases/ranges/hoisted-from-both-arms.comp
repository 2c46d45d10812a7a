// The sum is small in the first arm alone, and does not take that range to the second.
// flags: -O
// COUNT-1: OpIAdd
// COUNT-1: UMin
// WORDS 0:1: 0 8
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint x = src[100];
    if (x < 8) dst[0] = x + 1; else dst[1] = min(x + 1, 8);
}
