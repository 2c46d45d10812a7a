// The guards of a specialization constant are specialization constants, so it can still size an array.
// flags: --define-arithmetic
// flags: --define-arithmetic --freeze-spec-const -O
// DIFFERS: the input is undefined
// WORDS 0:1: -7 0 2 -14 3
// flags: --define-arithmetic --define-arithmetic
// DIFFERS: the input is undefined
// SAME-AS: --define-arithmetic
#version 450
layout(constant_id = 0) const int X = -7;
layout(constant_id = 1) const int ZERO = 0;
layout(constant_id = 2) const int FAR = 33;
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    int a[FAR / 11];
    dst[0] = X / ZERO;
    dst[1] = X % ZERO;
    dst[2] = X % 3;
    dst[3] = X << FAR;
    dst[4] = a.length();
}
