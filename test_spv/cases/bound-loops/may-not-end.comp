// Each of these looks like a counted loop, but is endless for some input or on some device.
// flags: --bound-loops
// DIFFERS: some inputs never end
// COUNT-9: OpINotEqual _ _ %uint_4294967295
// WORDS 0:1: 41
// flags: --bound-loops --bound-loops
// DIFFERS: some inputs never end
// SAME-AS: --bound-loops
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    int sum = 0;
    for (int i = 0; i <= src[3]; i++) sum++;                    // 4; the limit may be the largest
    for (int i = 0; i < src[9]; i += 4) sum++;                  // 3; it may step over the limit
    for (int i = 0; i < 4; i += src[1]) sum++;                  // 4; the step may be 0
    for (int i = 0; i < 4; sum++) { if (src[1] != 0) i++; }     // 4; the step may be skipped
    for (int i = 0; i < 4; i++) { sum++; i -= src[0]; }         // 4; it is written twice
    for (int i = 0; i != src[5]; i++) sum++;                    // 5; the limit may move
    for (int i = src[8]; i != 0; i >>= 1) sum++;                // 4; a negative one stays -1
    for (int i = 0; i < 4 || src[0] != 0; i++) sum++;           // 4; the other test may hold
    for (mediump int i = 0; i < src[9]; i++) sum++;             // 9; it may have only 16 bits
    dst[0] = sum;
}
