// dst[0] = 3 * src[2]; dst[1] = index of the first odd word of src[0..3], or 4 when there is none.
// The first loop runs exactly once and the second asks for unrolling: no OpLoopMerge should
// remain.
// flags: -O
// ABSENT: OpLoopMerge
// WORDS 0:1: 6 1
// flags: -O
// BUFFER 0:0: 2 4 6 8
// WORDS 0:1: 18 4
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
const uint LAYERS = 1u;
void main() {
    uint total = 0u;
    for (uint l = 0u; l < LAYERS; ++l) total += 3u * src[2u + l];
    dst[0] = total;
    uint found = 4u;
    [[unroll]] for (uint n = 0u; n < 4u; ++n) if ((src[n] & 1u) != 0u) { found = n; break; }
    dst[1] = found;
}
