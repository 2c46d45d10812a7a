// An array that is filled element by element and then stored whole is one construction.
// env: vulkan1.2
// flags: -O
// ABSENT: OpCompositeInsert
// WORDS 0:1: 1 2 3 4
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[24]; };
void main() {
    uint values[24];
    [[unroll]] for (int i = 0; i < 24; i++)
        values[i] = src[i] + 1u;
    dst = values;
}
