// Without constants, 256 copies of this function are past the growth budget.
// flags: -O
// WARNING: some calls were not inlined
// HAS: OpFunctionCall
// DIFFERS: not run, since the device would take long to compile it
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
#define X4(F, n) F(n) F(n + 1) F(n + 2) F(n + 3)
#define X16(F, n) X4(F, n) X4(F, n + 4) X4(F, n + 8) X4(F, n + 12)
#define X64(F, n) X16(F, n) X16(F, n + 16) X16(F, n + 32) X16(F, n + 48)
#define X256(F) X64(F, 0) X64(F, 64) X64(F, 128) X64(F, 192)
#define STEP(n) x = (x ^ (n + 3)) * x;
#define CALL(n) h = stir(h);
uint stir(uint x) { X256(STEP) return x; }
void main() { uint h = src[1]; X256(CALL) dst[0] = h; }
