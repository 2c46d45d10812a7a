// SPIRV-Cross declares a struct before the loop if it is used after it, and HLSL cannot assign a
// list to it. So only the copy is used there.
// flags: -O
// CHECK: [[pair]] = OpCompositeConstruct %Pair
// CHECK-NEXT: [[copy]] = OpCopyObject %Pair [[pair]]
// CHECK: OpStore _ [[pair]]
// CHECK: OpStore _ [[copy]]
// WORDS 0:1: 12
#version 450
struct Pair { uint a, b; };
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
Pair pairs[4];
void main() {
    Pair pair;
    uint i = 0;
    do {
        pair = Pair(i, src[i + 8]);
        pairs[i & 3] = pair;
    } while (++i < (src[3] & 7));
    pairs[src[3] & 3] = pair;
    dst[0] = pairs[src[3] & 3].a + pairs[src[3] & 3].b + pairs[0].a;
}
