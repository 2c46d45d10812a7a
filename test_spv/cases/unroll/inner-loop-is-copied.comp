// Each copy of the body has its own inner loop, with that loop's hint.
// flags: -O
// COUNT-3: OpLoopMerge _ _ DontUnroll
// WORDS 0:1: 1 2 3
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { [[unroll]] for (uint i = 0; i < 3; i++) [[dont_unroll]] for (uint j = 0; j <= src[i]; j++) dst[i]++; }
