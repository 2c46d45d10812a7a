// A loop's counter lies between its start and its test, whichever way it goes.
// flags: -O
// ABSENT: SClamp
// WORDS 0:1: 28 3 28 15 28 10
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    for (int i = 0; i < 8; i++) dst[0] += clamp(i, 0, 7);
    for (int i = -1; i <= 1; i++) dst[1] += clamp(i + 1, 0, 2);
    for (int i = 7; i >= 0; i--) dst[2] += clamp(i, 0, 7);
    for (int i = 8; i > 0; i >>= 1) dst[3] += clamp(i, 1, 8);
    int k = 0;
    do { dst[4] += clamp(k, 0, 7); } while (++k < 8);
    int n = src[5] & 7;
    for (int i = 0; i < n; i++) dst[5] += clamp(i, 0, 6);
}
