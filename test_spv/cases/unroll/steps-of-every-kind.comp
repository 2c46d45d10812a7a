// Trips are counted by running the counter: downwards, by products, as floats, and through a wrap.
// flags: -O
// ABSENT: OpLoopMerge
// WORDS 0:1: 12 40 4 3 0
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    [[unroll]] for (int i = 7; i >= 0; i -= 3) dst[0] += i;
    [[unroll]] for (uint i = 1; i < 50; i *= 3) dst[1] += i;
    [[unroll]] for (float x = 0.0; x < 1.0; x += 0.25) dst[2]++;
    [[unroll]] for (uint i = 0xfffffffe; i != 1; i++) dst[3]++;
    [[unroll]] for (uint i = 4; i < 4; i++) dst[4]++;
}
