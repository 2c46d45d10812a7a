// Descriptor arrays, gather offsets and the sample mask stay bare.
// flags: --wrap-arrays-in-structs
// HAS: %maps = OpVariable {{%_ptr_UniformConstant__arr_.*}}
// HAS: %u = OpVariable %_ptr_Uniform__arr_U_uint_2
// HAS: %gl_SampleMask = OpVariable %_ptr_Output__arr_int_uint_1
// CHECK: [[offsets]] = OpConstantComposite %_arr_v2int_uint_4
// CHECK: OpImageGather ... ConstOffsets [[offsets]]
// HAS: %U = OpTypeStruct %array_wrapper %v2float
#version 450
layout(binding = 0) uniform sampler2D maps[2];
layout(binding = 1) uniform U { int masks[2]; vec2 uv; } u[2];
layout(location = 0) out vec4 color;
const ivec2 offsets[4] = ivec2[](ivec2(0, 1), ivec2(1, 0), ivec2(2, 1), ivec2(1, 2));
void main() {
    color = textureGatherOffsets(maps[1], u[1].uv, offsets);
    gl_SampleMask[0] = u[0].masks[1];
}
