// However crowded a loop is, what the author computed before it stays there. What was hoisted from
// the outer loop does not go into the inner one.
// flags: -O
// CHECK: OpLoopMerge
// CHECK-NOT: OpIMul
// CHECK: OpNot
// CHECK: OpLoopMerge
// CHECK-NOT: Op{{IMul|Not}}
// WORDS 0:1: 12 15 18 21 20
#version 460
layout(set = 0, binding = 0) buffer Src { uvec4 src[]; };
layout(set = 0, binding = 1) buffer Dst { uvec4 dst[]; };
void main() {
    uvec4 a = src[1];
    uvec4 b = a * 3, c = a * 5, d = a * 6, e = a * 7, f = a * 9, g = a * 10, h = a * 11, k = a * 12;
    for (uint i = 0; i < src[0].z; i++) {
        uvec4 flipped = ~a;
        for (uint j = 0; j < src[0].z; j++) {
            dst[0] = b; dst[1] = c; dst[2] = d; dst[3] = e; dst[4] = f; dst[5] = g; dst[6] = h;
            dst[7] = k; dst[8] = a; dst[9 + j] = flipped;
        }
    }
}
