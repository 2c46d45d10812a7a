// A nested input and output are converted at the boundary, the long one by a loop.
// flags: --wrap-arrays-in-structs
// COUNT-1: OpLoopMerge
// HAS: %grid = OpVariable %_ptr_Input__arr__arr_float_uint_2_uint_5
// SAME-RESULTS
// flags: --wrap-arrays-in-structs --wrap-arrays-in-structs
// SAME-AS: --wrap-arrays-in-structs
#version 450
layout(location = 0) in float grid[5][2];
layout(location = 0) out float corner[2][2];
void main() {
    float copy[5][2] = grid;
    corner = float[][](copy[4], copy[1]);
    gl_Position = vec4(0.0);
}
