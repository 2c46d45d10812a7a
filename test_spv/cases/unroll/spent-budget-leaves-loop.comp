// The copies would be past the growth budget, so the loop stays.
// flags: -O
// WARNING: some loops were not unrolled
// HAS: OpLoopMerge
// DIFFERS: not compared, since the device would take long to unroll it
#version 460
#extension GL_EXT_control_flow_attributes : enable
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint h = src[1];
    [[unroll]] for (uint i = 0; i < 15000; i++) h = ((h ^ i) * h + src[h & 7]) ^ (h >> 3);
    dst[0] = h;
}
