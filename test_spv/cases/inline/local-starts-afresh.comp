// A callee's local that is set on one path only is not carried round the caller's loop: the counter
// is the only phi there.
// flags: -O
// CHECK: OpPhi
// CHECK-NOT: OpPhi
// CHECK: OpLoopMerge
// WORDS 0:1: 0 11 0 13
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void put(uint i) {
    uint value;
    if ((i & 1) != 0) value = src[10 + i];
    dst[8 + i] = i;
    if (i == 1 || i == 3) dst[i] = value;
}
void main() { for (uint i = 0; i < src[4]; i++) put(i); }
