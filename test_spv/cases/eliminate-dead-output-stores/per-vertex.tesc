// The array of vertices takes no locations. The tessellator reads the levels.
// flags: --eliminate-dead-output-stores=locations:1;builtins:
// ABSENT: OpStore _ %float_10
// HAS: OpStore _ %float_11
// ABSENT: OpStore _ %float_12
// HAS: OpStore _ %float_13
#version 450
layout(vertices = 3) out;
layout(location = 0) out float row[][2];
void main() {
    row[gl_InvocationID][0] = 10.0;
    row[gl_InvocationID][1] = 11.0;
    gl_out[gl_InvocationID].gl_PointSize = 12.0;
    gl_TessLevelOuter[0] = 13.0;
}
