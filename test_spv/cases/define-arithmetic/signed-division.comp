// A divisor of 0, and the least integer over -1, give the dividend. The remainder is then 0.
// GLSL's % is OpSMod, which has the sign of the divisor.
// flags: --define-arithmetic
// flags: --define-arithmetic -O
// DIFFERS: the input is undefined
// BUFFER 0:0: 7 0 0x80000000 -1 -7 2 7 -2 -7 -2 -6 3 5 -1
// WORDS 0:1: 7 0 0x80000000 0 -3 1 -3 -1 3 -1 -2 0 -5 0
// ABSENT: OpSMod
// flags: --define-arithmetic --define-arithmetic
// DIFFERS: the input is undefined
// SAME-AS: --define-arithmetic
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    for (int i = 0; i < 14; i += 2) {
        dst[i] = src[i] / src[i + 1];
        dst[i + 1] = src[i] % src[i + 1];
    }
}
