// What is read back, captured, or may be the live element of an array is still written.
// flags: --eliminate-dead-output-stores=locations:6;builtins:
// UNCHANGED
#version 450
layout(location = 0) out float read_back;
layout(location = 1, xfb_offset = 0) out float captured;
layout(location = 2) out Block { layout(xfb_offset = 4) float kept; } block;
layout(location = 5) out float row[2];
void main() {
    read_back = 1.0;
    captured = 2.0;
    block.kept = 3.0;
    row[gl_VertexIndex & 1] = read_back;
    row[~gl_VertexIndex & 1] = 4.0;
    gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex & 2, 0.0, 1.0);
}
