// In HLSL, SPIRV-Cross would declare the result before the loop and again inside it, so that the
// last store read an unset variable.
// flags: -O
// CHECK: [[old]] = OpAtomicIAdd
// CHECK-NEXT: [[copy]] = OpCopyObject %uint [[old]]
// CHECK: OpStore _ [[copy]]
// WORDS 0:1: 6 4
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint old, i = 0;
    do {
        old = atomicAdd(dst[0], 2);
    } while (++i < (src[3] & 7));
    dst[1] = old;
}
