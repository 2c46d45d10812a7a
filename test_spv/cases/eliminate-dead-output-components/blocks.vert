// Blocks end after their last named member. An array that another shader reads stays.
// flags: --eliminate-dead-output-components
// HAS: %gl_PerVertex = OpTypeStruct %v4float $
// HAS: %Block = OpTypeStruct %float %v2float $
// HAS: %Whole = OpTypeStruct %float %float $
// HAS: %row = OpVariable %_ptr_Output__arr_float_uint_3
#version 450
struct Whole { float a; float b; };
layout(location = 0) out Block { float a; vec2 b; float c; } block;
layout(location = 3) out Whole whole;
layout(location = 5) out float row[3];
void main() {
    block.a = row[0] = 1.0;
    block.b = vec2(2.0);
    whole = Whole(3.0, 4.0);
    gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex & 2, 0.0, 1.0);
}
