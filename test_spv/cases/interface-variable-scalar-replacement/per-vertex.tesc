// The array of vertices stays around each piece, and may be indexed by a variable.
// flags: --interface-variable-scalar-replacement
// COUNT-3: OpVariable %_ptr_Output__arr_float_uint_3
// COUNT-2: OpVariable %_ptr_Output_v2float
// HAS: OpDecorate %wide_0 Location 2
// ABSENT: OpDecorate %wide_0 Component
#version 450
layout(vertices = 3) out;
layout(location = 0) in dvec4 wide[][2];
layout(location = 0) out float row[][2];
layout(location = 2) out float single[];
layout(location = 3) patch out mat2 basis;
void main() {
    row[gl_InvocationID] = float[](float(wide[gl_InvocationID][1].w), 1.0);
    single[gl_InvocationID] = 2.0;
    basis = mat2(1.0);
}
