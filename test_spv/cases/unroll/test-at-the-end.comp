// A do-while runs its body before the first test, and its last values are used after it.
// flags: -O
// flags: --ssa-rewrite --loop-unroll
// ABSENT: OpLoopMerge
// WORDS 0:1: 3 3 2
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint i = 0, sum = 0, last;
    [[unroll]] do { last = src[i]; sum += last; } while (++i < 3);
    dst[0] = i; dst[1] = sum; dst[2] = last;
}
