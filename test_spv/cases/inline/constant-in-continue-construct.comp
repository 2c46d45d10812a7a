// The branches of a continue construct are copied whole, be it the callee's or the caller's.
// flags: -O
// ABSENT: OpFunctionCall
// WORDS 0:1: 6 15 3
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint stride(uint wide) {
    if (wide != 0) { dst[8]++; return 2; }
    return 1;
}
uint sum(uint wide) {
    uint total = 0;
    for (uint i = 0; i < src[6]; i += stride(wide)) total += i;
    return total;
}
void main() {
    dst[0] = sum(1);
    dst[1] = sum(0);
    for (uint i = 0; i < src[6]; i += stride(1)) dst[2]++;
}
