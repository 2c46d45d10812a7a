// The continue target would become the last clause of a for, where HLSL cannot declare a struct.
// flags: -O
// CHECK: OpLoopMerge _ [[continue]]
// CHECK: [[continue]] = OpLabel
// CHECK-NEXT: OpSelectionMerge [[rest]]
// CHECK-NEXT: OpSwitch %uint_0 [[rest]] $
// CHECK: OpCompositeConstruct %Pair
// WORDS 0:1: 1 9 1
#version 450
struct Pair { uint a, b; };
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
Pair pairs[4];
void main() {
    uint count = (src[3] & 3) | 2;
    for (uint i = 0; i < count; pairs[i] = Pair(i, src[i + 8]), i++) {
        if (src[i] == 1)
            dst[2] += 1;
    }
    dst[0] = pairs[src[1] & 1].a;
    dst[1] = pairs[src[1] & 1].b;
}
