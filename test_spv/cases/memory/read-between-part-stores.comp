// The load between the two stores may read the first, which therefore cannot wait for the second.
// flags: -O
// BUFFER 0:0: 0 1 2 3 4 5 6 7
// WORDS 0:1: 5 6
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint a[2];
    a[0] = src[5];
    uint seen = a[src[0]];
    a[1] = src[6];
    dst[1] = a[src[1]]; dst[0] = seen;
}
