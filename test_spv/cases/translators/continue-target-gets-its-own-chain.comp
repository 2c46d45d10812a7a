// The chain to dst[0] is made inside the switch and used after it. SPIRV-Cross aborts if the loop's
// continue target uses it too.
// flags: -O
// CHECK: [[shared]] = OpAccessChain _ _ %int_0 %int_0
// CHECK: OpLoopMerge _ [[continue]]
// CHECK: [[continue]] = OpLabel
// CHECK: [[own]] = OpAccessChain _ _ %int_0 %int_0
// CHECK-NEXT: OpStore [[own]]
// CHECK: OpStore [[shared]]
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint count = src[3] & 7;
    switch (count) {
    case 0: return;
    default:
        dst[0] = 1;
        for (uint i = 0; i < count; i++)
            dst[0] += src[i];
    }
    dst[0] *= 3;
}
