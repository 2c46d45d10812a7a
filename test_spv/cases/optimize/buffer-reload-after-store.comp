// A buffer word that the loop writes must be re-read each trip: dst[0] = src[0] + ... + src[5].
// The three reads of dst[0] afterwards have no store between them and need at most one load;
// dst[1] = t * t + t.
// env: vulkan1.0
// flags: -O
// CHECK: OpLoopMerge
// CHECK: OpStore
// CHECK: OpLoad
// CHECK-NOT: OpLoad
// CHECK: OpReturn
// WORDS 0:1: 15 240
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
void main() {
    dst[0] = 0u;
    for (int k = 0; k < 6; ++k) dst[0] += src[k];
    dst[1] = dst[0] * dst[0] + dst[0];
}
