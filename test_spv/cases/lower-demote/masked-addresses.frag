// A write through a buffer address, and a cooperative one, are masked like any other.
// env: vulkan1.2
// older-tools: they lack cooperative vectors
// flags: --lower-demote
// CHECK: OpLogicalNot
// CHECK: OpStore _ _ Aligned 4
// CHECK: OpLogicalNot
// CHECK: OpCooperativeVectorStoreNV
// COUNT-2: OpLogicalNot
// DIFFERS: few devices have cooperative vectors
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_buffer_reference : require
#extension GL_NV_cooperative_vector : require
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint word; };
layout(binding = 1) buffer Dst { Word target; float values[]; };
void main() {
    if (gl_FragCoord.x > 4.0)
        demote;
    target.word = 1;
    coopvecNV<float, 2> pair;
    coopVecLoadNV(pair, values, 0);
    coopVecStoreNV(pair, values, 16);
}
