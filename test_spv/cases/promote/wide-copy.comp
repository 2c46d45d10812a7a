// A wide array that is passed by value and changed in one place: the other elements pass straight
// through the copy, and the original keeps its own.
// flags: -O
// ABSENT: OpVariable _ Function
// WORDS 0:1: 3 8 4 3
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
#define EIGHT(x) x, x, x, x, x, x, x, x
#define FILLED(x) uint[32](EIGHT(x), EIGHT(x), EIGHT(x), EIGHT(x))
uint[32] changed(uint given[32]) {
    uint copy[32] = given;
    copy[1] = given[2] + 4u;
    return copy;
}
void main() {
    uint a[32] = FILLED(src[3]);
    a[2] = src[4];
    uint before = a[1];
    a = changed(a);
    dst[0] = a[0]; dst[1] = a[1]; dst[2] = a[2]; dst[3] = before;
}
