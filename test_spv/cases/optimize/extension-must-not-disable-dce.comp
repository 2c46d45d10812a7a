// Declaring SPV_KHR_float_controls (round-to-even for 32-bit floats) must not switch off unrelated
// clean-up. dst[0] = 3 * src[4] + 1; the dead hash, the Function variables and the unused binding
// 2 should all go.
// flags: -O
// HAS: OpExecutionMode %main RoundingModeRTE 32
// ABSENT: OpBitwiseXor
// ABSENT: OpVariable _ Function
// ABSENT: OpDecorate _ Binding 2
// WORDS 0:1: 13
#version 450
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4467], 4462, 32);
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2, std140) uniform Unused { uvec4 salt; };
uint scramble(uint v) { v ^= salt.x; v *= 2654435761u; v ^= v >> 15; v *= salt.y; return v ^ (v >> 13); }
uint affine(uint v) { return 3u * v + 1u; }
void main() {
    uint dead = scramble(scramble(src[0]));
    dst[0] = affine(src[4]);
}
