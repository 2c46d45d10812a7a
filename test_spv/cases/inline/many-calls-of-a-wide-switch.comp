// Whole copies would spend the growth budget many times over, but each call needs only one case.
// flags: -O
// ABSENT: OpFunctionCall
// ABSENT: OpSwitch
// DIFFERS: not compared, since the device would take long to compile the input
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
#define X4(F, n) F(n) F(n + 1) F(n + 2) F(n + 3)
#define X16(F, n) X4(F, n) X4(F, n + 4) X4(F, n + 8) X4(F, n + 12)
#define X64(F, n) X16(F, n) X16(F, n + 16) X16(F, n + 32) X16(F, n + 48)
#define X256(F) X64(F, 0) X64(F, 64) X64(F, 128) X64(F, 192)
#define CASE(n) case n: return src[n] * (n + 3);
#define CALL(n) dst[n] = parameter(n);
uint parameter(int i) {
    switch (i) { X256(CASE) }
    return 0;
}
void main() { X256(CALL) }
