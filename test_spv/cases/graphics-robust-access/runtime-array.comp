// A runtime array is measured. Stores are clamped too.
// flags: --graphics-robust-access
// HAS: OpArrayLength
// BUFFER 0:0: 100 -5 42
// BUFFER 0:1: 0 0 0 0
// WORDS 0:1: 42 100 0 7
// DIFFERS: the input reads out of bounds
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 0, std430) buffer Src { int src[]; };

void main() {
    o[0] = src[src[0]];
    o[1] = src[src[1]];
    o[src[0]] = 7u;
}
