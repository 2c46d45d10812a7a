// An index out of bounds, unset variables, a division by zero, a long shift and an open loop.
// flags: --legalize-untrusted
// flags: --legalize-untrusted -O
// DIFFERS: the input is undefined
// ABSENT: OpUndef
// WORDS 0:1: 30 10 0 9 4 3 8
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
shared int counts[4];
void main() {
    int table[3] = int[](10, 20, 30), unset;
    dst[0] = table[src[99]];
    dst[1] = table[-src[5]];
    dst[2] = counts[src[7]];
    dst[3] = src[9] / unset;
    dst[4] = 1 << src[34];
    int trips = 0;
    for (int i = 1; i < src[8]; i *= 2)
        trips++;
    dst[5] = trips;
    dst[6] = ivec4(2, 4, 6, 8)[src[50]];
}
