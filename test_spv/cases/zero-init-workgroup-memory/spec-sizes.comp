// The loop bound and step are built from the specialization constants, not their defaults. o[0] =
// 0 for every size and length.
// env: vulkan1.1
// flags: --zero-init-workgroup-memory
// CHECK: [[x]] = OpCompositeExtract %uint %gl_WorkGroupSize 0
// CHECK: [[step]] = OpIMul %uint [[x]] %uint_2
// CHECK: [[i]] = OpPhi
// CHECK: OpULessThan %bool [[i]] %N
// CHECK: OpIAdd %uint [[i]] [[step]]
// CHECK: OpControlBarrier
// WORDS 0:0: 0
#version 450
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const uint N = 10u;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
shared uint data[N];
void main() {
    if (gl_LocalInvocationIndex != 0u) return;
    uint any = 0u;
    for (uint i = 0u; i < N; i++) any |= data[i];
    o[0] = any;
}
