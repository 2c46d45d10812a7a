// A nested input and output are converted at the boundary, with no loop of their own.
// flags: --wrap-arrays-in-structs
// COUNT-1: OpLoopMerge
// HAS: %grid = OpVariable %_ptr_Input__arr__arr_float_uint_2_uint_2
// flags: --wrap-arrays-in-structs --wrap-arrays-in-structs
// SAME-AS: --wrap-arrays-in-structs
#version 450
layout(location = 0) in float grid[2][2];
layout(location = 0) out float strip[17][1];
void main() {
    float copy[2][2] = grid;
    float all[17][1];
    for (int i = 0; i < 17; i++) all[i][0] = copy[i & 1][1];
    strip = all;
    gl_Position = vec4(0.0);
}
