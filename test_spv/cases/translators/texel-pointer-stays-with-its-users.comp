// SPIRV-Cross fails on a texel pointer that another block uses.
// flags: -O
// CHECK: [[first]] = OpImageTexelPointer
// CHECK: OpAtomicIAdd _ [[first]]
// CHECK: OpLabel
// CHECK: [[second]] = OpImageTexelPointer
// CHECK: OpAtomicUMax _ [[second]]
#version 450
layout(set = 0, binding = 3, r32ui) uniform uimage2D counts;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (imageAtomicAdd(counts, at, 1u) > 2u)
        imageAtomicMax(counts, at, 9u);
}
