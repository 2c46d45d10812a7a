// Each element and column keeps its place, in the locations and in the captured buffer.
// flags: --interface-variable-scalar-replacement
// ABSENT: OpTypePointer Input %mat2v2float
// COUNT-4: OpVariable %_ptr_Input_v2float
// HAS: OpDecorate %bases_2 Location 3
// HAS: OpDecorate %row_0 Location 3
// HAS: OpDecorate %row_0 Component 1
// HAS: OpDecorate %row_0 Flat
// HAS: OpDecorate %captured_0 Offset 8
// HAS: OpDecorate %captured_0 Component 0
// HAS: OpDecorate %pairs_0 Location 8
#version 450
struct Pair { float a; float b; };
layout(location = 0) in mat2 bases[2];
layout(location = 2, component = 1) flat out float row[2];
layout(location = 4, xfb_offset = 0) out vec2 captured[2];
layout(location = 6) out Pair pairs[2];
void main() {
    row = float[](bases[1][0].y, 2.0);
    captured[0] = bases[0][1];
    captured[1] = bases[1] * vec2(1.0, 2.0);
    pairs[0] = Pair(3.0, 4.0);
    pairs[1].a = pairs[1].b = 5.0;
    gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex & 2, 0.0, 1.0);
}
