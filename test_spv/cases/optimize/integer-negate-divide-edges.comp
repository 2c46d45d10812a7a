// Integer negation wraps, so it must not be moved across or cancelled in a division. With n =
// INT_MIN at run time, u = 6 + (src[0] & 1) and d = 4: dst[0] = (2^32 - u) / 4, dst[1] = n / 4 =
// 0xe0000000, dst[2] = 1, dst[3] = 0xe0000000.
// flags: -O
// flags: --ssa-rewrite --simplify-instructions
// WORDS 0:1: 1073741822 0xe0000000 1 0xe0000000
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
void main() {
    uint u = 6u + (src[0] & 1u);
    int n = int(0x80000000u | (src[0] >> 31));
    int d = 4 + int(src[1] >> 31);
    dst[0] = (-u) / 4u;
    dst[1] = uint((-n) / 4);
    dst[2] = uint((-n) / n);
    dst[3] = uint((-(-n)) / d);
}
