// dst[0..4] is src[0..4] sorted in descending order. The inner bound is constant only once the
// outer loop is unrolled. Both loops ask for unrolling: no OpLoopMerge and no Function array
// should remain.
// flags: -O
// ABSENT: OpLoopMerge
// ABSENT: OpVariable _ Function
// WORDS 0:1: 4 3 2 1 0
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
void main() {
    uint v[5] = uint[5](src[0], src[1], src[2], src[3], src[4]);
    [[unroll]] for (int hi = 0; hi < 4; ++hi) {
        [[unroll]] for (int lo = hi + 1; lo < 5; ++lo) {
            uint big = max(v[hi], v[lo]);
            v[lo] = min(v[hi], v[lo]);
            v[hi] = big;
        }
    }
    [[unroll]] for (int n = 0; n < 5; ++n) dst[n] = v[n];
}
