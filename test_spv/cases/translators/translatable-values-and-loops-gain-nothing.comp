// The struct and the atomic's result are used only within their loop, the first continue target
// needs no statement, and the second is its loop's whole body.
// flags: -O
// COUNT-2: OpLoopMerge
// COUNT-2: OpAtomicIAdd
// HAS: OpCompositeConstruct %Pair
// ABSENT: OpCopyObject
// ABSENT: OpSwitch
// WORDS 0:1: 3 1 6 9
#version 450
struct Pair { uint a, b; };
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
Pair pairs[4];
void main() {
    for (uint i = 0; i < (src[3] & 3 | 2); i++) {
        uint old = atomicAdd(dst[0], 1);
        Pair pair = Pair(old, src[i + 8]);
        pairs[i] = pair;
        if (old == 1)
            dst[1] = old;
    }
    for (uint i = 0; i < (src[3] & 3); i++)
        atomicAdd(dst[2], 2);
    dst[3] = pairs[src[1] & 1].b;
}
