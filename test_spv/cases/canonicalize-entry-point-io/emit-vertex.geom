// Outputs are still stored before each OpEmitVertex, never deferred; the arrayed input keeps its
// outer dimension.
// env: vulkan1.1
// flags: --canonicalize-entry-point-io
// CHECK: %main_inner = OpFunction %void
// CHECK: OpFunctionParameter %_arr_float_uint_3
// CHECK: OpAccessChain %_ptr_Output_v4float
// CHECK: OpStore %w
// CHECK: OpEmitVertex
// CHECK: %main = OpFunction
// CHECK: OpLoad %_arr_float_uint_3 %weight
// CHECK-NOT: OpStore
// COUNT-3: OpAccessChain %_ptr_Input_v4float %gl_in _ %uint_0
// ABSENT: OpAccessChain %_ptr_Input_float
// ABSENT: OpVariable _ Private
#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in float weight[];
layout(location = 0) out float w;
void main() {
    for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; w = weight[i]; EmitVertex(); }
}
