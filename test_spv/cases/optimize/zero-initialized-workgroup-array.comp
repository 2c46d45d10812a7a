// The null initializer of the shared array must survive, or be lowered to stores spread over the
// workgroup plus a barrier. dst[i] = src[i] for even i and 0 for odd i, i = 0..7.
// env: vulkan1.3
// flags: -O
// HAS: [[zeros]] = OpConstantNull
// HAS: %bins = OpVariable _ Workgroup [[zeros]]
// WORDS 0:1: 0 0 2 0 4 0 6 0
#version 450
#extension GL_EXT_null_initializer : require
layout(local_size_x = 8) in;
layout(set = 0, binding = 0, std430) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
shared uint bins[37] = {};
void main() {
    uint me = gl_LocalInvocationIndex;
    if ((me & 1u) == 0u) bins[me * 5u] = src[me];
    barrier();
    dst[me] = bins[me * 5u];
}
