// Each invocation reads its own buffer of a four-element descriptor array: dst[i] = tables[i].w[0]
// + tables[i].w[1]. The pointer operand of both loads must still carry NonUniform after inlining,
// folding and value numbering.
// env: vulkan1.2
// flags: -O
// ABSENT: OpFunctionCall
// CHECK: [[first]] = OpAccessChain _ %tables
// CHECK: OpLoad %uint [[first]]
// CHECK: [[second]] = OpAccessChain _ %tables
// CHECK: OpLoad %uint [[second]]
// HAS: OpDecorate [[first]] NonUniform
// HAS: OpDecorate [[second]] NonUniform
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 0, std430) readonly buffer Table { uint w[]; } tables[4];
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
uint word(uint slot, uint at) { if (at > 1u) return 0u; return tables[nonuniformEXT(slot + 0u)].w[at]; }
void main() {
    uint me = gl_LocalInvocationIndex;
    dst[me] = word(me, 0u) + word(me, 1u);
}
