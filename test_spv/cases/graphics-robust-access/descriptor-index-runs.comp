// A wild index into an array of buffers reads the last buffer, or the first.
// flags: --graphics-robust-access
// flags: --graphics-robust-access -O
// DIFFERS: the input reads out of bounds
// BUFFER 0:0: 900 -900
// BUFFER 0:3: 41 42 43
// WORDS 0:1: 1 43 41
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 3) buffer B { uint words[]; } b[2];
void main() {
    dst[0] = b[src[0]].words.length() == b[1].words.length() ? 1 : 0;
    dst[1] = b[src[1]].words[src[0]];
    dst[2] = b[src[1]].words[src[1]];
}
