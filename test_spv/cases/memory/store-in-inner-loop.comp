// The load at the top of the outer loop sees what the inner loop stored on the trip before.
// flags: -O
// WORDS 0:1: 7 1 3 5
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint trips = src[3];
    dst[0] = 1;
    for (uint i = 0; i < trips; i++) {
        dst[1 + i] = dst[0];
        for (uint j = 1; j < trips; j++) dst[0] += 1;
    }
}
