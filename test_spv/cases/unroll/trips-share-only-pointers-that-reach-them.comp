// The trips use pointers to elements that the code has made already, but not one from an arm before
// the loop, from the code after it, or from another function.
// flags: -O
// flags: --ssa-rewrite --loop-unroll --redundancy-elimination
// ABSENT: OpLoopMerge
// WORDS 0:1: 10 11 12 7 14 12
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
shared uint row[5];
void fill() { row[0] = src[10]; row[1] = src[11]; row[2] = src[12]; row[4] = src[14]; }
void main() {
    fill();
    if (src[1] == 1u) {
        row[3] = 7u;
        dst[6] = 1u;
    }
    [[unroll]] for (int i = 0; i < 5; i++)
        dst[i] = row[i];
    if (src[2] == 2u)
        dst[5] = row[2];
}
