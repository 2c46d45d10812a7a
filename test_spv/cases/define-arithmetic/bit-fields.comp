// A field is cut off at the integer's end, and one that starts beyond it is empty. A clamp whose
// limits cross gives the upper one.
// flags: --define-arithmetic
// flags: --define-arithmetic -O
// DIFFERS: the input is undefined
// BUFFER 0:0: 0x9ABCDEF1 28 8 40 -1 0
// WORDS 0:1: 9 -7 0 0x9ABCDEF1 0xFABCDEF1 0x9ABCDEF1 8
// flags: --define-arithmetic --define-arithmetic
// DIFFERS: the input is undefined
// SAME-AS: --define-arithmetic
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    int x = src[0];
    dst[0] = int(bitfieldExtract(uint(x), src[1], src[2]));
    dst[1] = bitfieldExtract(x, src[1], src[2]);
    dst[2] = bitfieldExtract(x, src[3], src[2]);
    dst[3] = bitfieldExtract(x, src[5], src[4]);
    dst[4] = bitfieldInsert(x, -1, src[1], src[3]);
    dst[5] = bitfieldInsert(x, -1, src[4], src[2]);
    dst[6] = clamp(src[5], src[3], src[2]);
}
