// Every unrolled copy of the mediump multiply and add keeps RelaxedPrecision, exactly once per id.
// dst[0] = sum of the squares of (src[k] & 7) for k = 0..5, which is exact at 16-bit precision.
// flags: -O
// ABSENT: OpLoopMerge
// COUNT-6: OpFMul
// WORDS 0:1: 55
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
void main() {
    mediump float energy = 0.0;
    [[unroll]] for (int k = 0; k < 6; ++k) {
        mediump float tap = float(src[k] & 7u);
        energy += tap * tap;
    }
    dst[0] = uint(energy);
}
