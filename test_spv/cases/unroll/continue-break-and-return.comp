// Each copy keeps its own continue, and the exits that depend on data.
// flags: -O
// ABSENT: OpLoopMerge
// WORDS 0:1: 3 1 0 1 0 0
// flags: -O
// BUFFER 0:0: 0 9 0 0 0
// WORDS 0:1: 0 1 0 0 0 0
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint i;
    [[unroll]] for (i = 0; i < 5; i++) {
        if (src[i] == 1) continue;
        if (src[i] == 3) break;
        if (src[i] == 9) return;
        dst[i + 1] = 1;
    }
    dst[0] = i;
}
