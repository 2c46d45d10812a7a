// On the first trip the guarded index is the constant -1, which the validator rejects when signed.
// flags: -O
// ABSENT: OpLoopMerge
// ABSENT: OpAccessChain ... %int_n1
// WORDS 0:1: 0 0 1
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    [[unroll]] for (int i = 0; i < 3; i++) {
        if (src[i] > 0u)
            dst[i] = src[i - 1];
    }
}
