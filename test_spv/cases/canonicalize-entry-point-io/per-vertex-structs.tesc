// Per-vertex arrays survive on each member, Patch is inherited, and outputs, which other
// invocations read, are still stored directly.
// flags: --canonicalize-entry-point-io
// HAS: %i_m = OpVariable %_ptr_Input__arr_mat2v2float_uint_32 Input
// HAS: %o_x = OpVariable %_ptr_Output__arr_float_uint_3 Output
// HAS: OpDecorate %o_x Location 2
// HAS: %p_x = OpVariable %_ptr_Output_float Output
// HAS: OpDecorate %p_x Patch
// HAS: OpDecorate %p_x Location 7
// ABSENT: OpVariable _ Private
// CHECK: %main_inner = OpFunction %void
// CHECK: OpAccessChain %_ptr_Output_float %o_x
// CHECK: OpControlBarrier
// CHECK: OpStore %p_x
// CHECK: %main = OpFunction
// CHECK-NOT: OpStore
#version 450
layout(vertices = 3) out;
struct S { mat2 m; float x; };
layout(location = 0) in S i[];
layout(location = 0) out S o[];
layout(location = 5) patch out S p;
void main() {
    o[gl_InvocationID] = i[gl_InvocationID];
    barrier();
    p.x = o[1].x;
}
