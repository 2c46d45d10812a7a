// The outer loop keeps its hint for the driver, which will know the inner bounds. Once those are
// known here, all three go.
// env: vulkan1.3
// flags: -O
// COUNT-3: OpLoopMerge _ _ Unroll
// WORDS 0:1: 1120 1232
// flags: --freeze-spec-const -O
// ABSENT: OpLoopMerge
// WORDS 0:1: 1120 1232
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(constant_id = 0) const uint M = 4;
layout(constant_id = 1) const uint N = 2;
void main() {
    [[unroll]] for (uint k = 0; k < 8; k++)
        [[unroll]] for (uint m = 0; m < M; m++)
            [[unroll]] for (uint n = 0; n < N; n++)
                dst[m * N + n] += src[k * M + m] * src[k * N + n];
}
