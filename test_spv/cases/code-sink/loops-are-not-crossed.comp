// A value moves as far as the loop that uses it, and no further. One from a loop stays in it.
// flags: -O
// CHECK: OpBranchConditional
// CHECK: OpBitReverse
// CHECK: OpLoopMerge
// CHECK: OpBitCount
// CHECK: OpLoopMerge
// WORDS 0:1: 4 4 0 2
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint value = bitfieldReverse(src[1] << 29), i = 0, count;
    if (src[1] == 1)
        for (uint j = 0; j < src[2]; j++) dst[j] = value;
    do count = bitCount(++i); while (i < src[3]);
    if (src[4] == 4) dst[3] = count;
}
