// A specialization constant's default decides nothing: no branch, and no trip count.
// flags: -O
// COUNT-2: OpStore
// HAS: OpBranchConditional %FAST
// HAS: OpLoopMerge
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(constant_id = 0) const bool FAST = false;
layout(constant_id = 1) const uint TRIPS = 1;
void main() { if (FAST) dst[0] = 1; [[unroll]] for (uint i = 0; i < TRIPS; i++) dst[i + 1] = i; }
