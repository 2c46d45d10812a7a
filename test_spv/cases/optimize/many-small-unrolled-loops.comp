// 256 eight-trip loops ask for unrolling; optimization time should grow linearly with their
// number. dst[k] is the 256-fold application of x -> 3 * x + k to src[k], k = 0..7.
// flags: -O
// DIFFERS: lavapipe takes over a minute to compile the input
// ABSENT: OpLoopMerge
// ABSENT: OpVariable _ Function
// WORDS 0:1: 0 2328456705 361946114 2690402819 723892228 3052348933 1085838342 3414295047
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
#define PASS1 [[unroll]] for (uint k = 0u; k < 8u; ++k) lane[k] = 3u * lane[k] + k;
#define PASS4 PASS1 PASS1 PASS1 PASS1
#define PASS16 PASS4 PASS4 PASS4 PASS4
#define PASS64 PASS16 PASS16 PASS16 PASS16
void main() {
    uint lane[8];
    [[unroll]] for (uint k = 0u; k < 8u; ++k) lane[k] = src[k];
    PASS64 PASS64 PASS64 PASS64
    [[unroll]] for (uint k = 0u; k < 8u; ++k) dst[k] = lane[k];
}
