// SampleMask in and out and SampleId become unsigned; the shift stays arithmetic.
// flags: --fix-builtin-types
// HAS: %gl_SampleMask = OpVariable %_ptr_Output__arr_uint_uint_1
// HAS: %gl_SampleMaskIn = OpVariable %_ptr_Input__arr_uint_uint_1
// HAS: %gl_SampleID = OpVariable %_ptr_Input_uint
// HAS: OpShiftRightArithmetic %int
#version 450
layout(location = 0) out vec4 color;
void main() {
    gl_SampleMask[0] = gl_SampleMaskIn[0] >> gl_SampleID;
    color = vec4(gl_SampleMask[0]);
}
