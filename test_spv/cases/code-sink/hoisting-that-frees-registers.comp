// In a crowded loop too, one hoisted product is cheaper to hold than its two operands.
// flags: -O
// CHECK: OpIMul
// CHECK: OpLoopMerge
// CHECK-NOT: OpIMul
// WORDS 0:1: 32 45 60 77
#version 460
layout(set = 0, binding = 0) buffer Src { uvec4 src[]; };
layout(set = 0, binding = 1) buffer Dst { uvec4 dst[]; };
void main() {
    uvec4 a = src[1], b = src[2], c = src[3], d = src[4], e = src[5], f = src[6], g = src[7];
    uvec4 h = src[8], k = src[9], m = src[10];
    for (uint i = 0; i < src[0].z; i++) {
        dst[0] = a * b; dst[1] = c; dst[2] = d; dst[3] = e; dst[4] = f; dst[5] = g; dst[6] = h;
        dst[7] = k; dst[8 + i] = m;
    }
}
