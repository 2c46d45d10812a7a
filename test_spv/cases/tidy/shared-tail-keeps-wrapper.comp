// Two paths reach the code after the inner break, so the loop that runs once cannot become ifs.
// flags: -O
// ABSENT: OpLoopMerge
// WORDS 0:1: 1 3 0 1
#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    [[unroll]] for (uint i = 0; i < 4; i++) {
        do {
            if (src[i] == 1 || src[i] == 2) { if (src[i] == 2) break; dst[i] += 2; }
            dst[i] += 1;
        } while (false);
    }
}
