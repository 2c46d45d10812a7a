// Each stage has an element of its own and falls into the next, so the phis would grow with the
// square of the code. Those of the last stages need few, and are promoted.
// flags: -O
// WARNING: some variables stay in memory
// HAS: OpVariable _ Function
// HAS: OpPhi
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
#define X4(F, n) F(n) F(n + 1) F(n + 2) F(n + 3)
#define X16(F, n) X4(F, n) X4(F, n + 4) X4(F, n + 8) X4(F, n + 12)
#define X64(F, n) X16(F, n) X16(F, n + 16) X16(F, n + 32) X16(F, n + 48)
#define ALL(F) X64(F, 0) X64(F, 64)
#define CLEAR(n) r[n] = 0;
#define STAGE(n) case n: r[n] = src[n];
#define SUM(n) h = h * 31 + r[n];
void main() {
    uint r[128], h = src[0] & 127;
    ALL(CLEAR)
    switch (h) { ALL(STAGE) }
    ALL(SUM)
    dst[0] = h;
}
