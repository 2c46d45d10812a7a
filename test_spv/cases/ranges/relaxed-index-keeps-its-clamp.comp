#version 310 es
// A relaxed value may have other upper bits at the test than at the clamp, and a relaxed comparison
// may look at the low bits alone. So neither a relaxed index nor a relaxed length proves anything.
// flags: -O
// COUNT-2: UMin
// BUFFER 0:2: 5 6 8 9
// WORDS 0:1: 5 6
precision highp int;
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[2]; };
layout(set = 0, binding = 2) uniform U { mediump uint narrow_i; uint i, n; mediump uint narrow_n; };
void main() {
    if (narrow_i < n) dst[0] = src[min(narrow_i, n - 1u)];
    if (i < narrow_n) dst[1] = src[min(i, narrow_n - 1u)];
}
