// The first sum is small where it stands, but it leaves the loop and then serves for the second.
// flags: -O
// HAS: SClamp
// WORDS 0:1: 0 8
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    int x = src[100];
    for (int i = 0; i < src[2]; i++)
        if (uint(x) < 8u) dst[0] += x + 1;
    dst[1] = clamp(x + 1, 0, 8);
}
