// Case 0 falls into case 1, which so gets a phi. SPIRV-Cross's ESSL for that needs a signed selector.
// The cast keeps the bits, so the largest label still matches. The second switch needs no cast.
// flags: -O
// flags: -Os
// COUNT-1: OpBitcast
// CHECK: [[selector]] = OpBitcast %int
// CHECK: OpSwitch [[selector]]
// WORDS 0:1: 30 31 21 0 0 5
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Src { uint src[]; };
layout(binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint lane = gl_LocalInvocationIndex, sum = 0u;
    switch (src[lane] - 1u) {
    case 0u: sum = src[10];
    case 1u: sum += src[21]; break;
    case 0xFFFFFFFFu: sum = src[30];
    }
    dst[lane] = sum;
    switch (lane) {
    case 1u: dst[5] = 5u; break;
    case 2u: dst[6] = 6u;
    }
}
