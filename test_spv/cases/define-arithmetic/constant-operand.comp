// One constant operand leaves half a guard, which a second run must know for one.
// flags: --define-arithmetic
// DIFFERS: the input is undefined
// BUFFER 0:0: 0x80000000 -1 6 0
// WORDS 0:1: 0x80000000 -6 0 0x80000000 0x80000000 0x80000000 3
// flags: --define-arithmetic --define-arithmetic
// DIFFERS: the input is undefined
// SAME-AS: --define-arithmetic
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
const int least = -2147483647 - 1;
void main() {
    dst[0] = src[0] / -1;
    dst[1] = src[2] / -1;
    dst[2] = src[0] % -1;
    dst[3] = least / src[1];
    dst[4] = least / src[3];
    ivec2 pair = ivec2(src[0], src[2]) / ivec2(-1, 2);
    dst[5] = pair.x;
    dst[6] = pair.y;
}
