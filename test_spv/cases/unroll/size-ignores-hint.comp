// -Os does not trade bytes for a hint.
// flags: -Os
// HAS: OpLoopMerge _ _ Unroll
// WORDS 0:1: 0 1 4 9
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { [[unroll]] for (uint i = 0; i < 16; i++) dst[i] = src[i] * i; }
