// The read between the stores must see the first of them, so they do not become one.
// flags: -O
// BUFFER 0:0: 0 1 2 3 4 5 6 7
// COUNT-4: OpStore
// WORDS 0:1: 5 6
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint a[2];
    a[0] = src[5];
    dst[0] = a[src[0]];
    a[1] = src[6];
    dst[1] = a[src[1]];
}
