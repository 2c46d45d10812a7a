// The counter bounds the trips, but the other half of the test may end the loop sooner.
// flags: -O
// ABSENT: OpLoopMerge
// WORDS 0:1: 2
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { uint n = src[2]; [[unroll]] for (uint i = 0; i < 4 && i < n; i++) dst[0]++; }
