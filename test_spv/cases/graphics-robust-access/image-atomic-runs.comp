// Atomics beyond an image land on its last texel and its first. The runner's images are 16 by 12.
// flags: --graphics-robust-access
// flags: --graphics-robust-access -O
// DIFFERS: the input writes out of bounds
// BUFFER 0:0: 900 -900
// BUFFER 0:3: 5 0*190 30
// WORDS 0:1: 30 5
// WORDS 0:3: 6 0
// WORDS 0:3+190: 0 32
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 3, r32ui) uniform uimage2D image;
void main() {
    dst[0] = imageAtomicAdd(image, ivec2(src[0]), 2u);
    dst[1] = imageAtomicAdd(image, ivec2(src[1]), 1u);
}
