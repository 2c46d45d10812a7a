// Invocations leave the loop one by one, so the count differs on each trip, and again after the loop.
// flags: -O
// COUNT-2: OpGroupNonUniformIAdd
// WORDS 0:1: 404 407 409 410
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(local_size_x = 4) in;
void main() {
    uint me = gl_LocalInvocationIndex, total = 0, i = 0;
    do total += subgroupAdd(1u); while (i++ < me);
    dst[me] = total + 100 * subgroupAdd(1u);
}
