// Captured members keep their buffer, stride and offset.
// flags: --canonicalize-entry-point-io
// HAS: OpDecorate %c_b Offset 16
// HAS: OpDecorate %c_b XfbBuffer 1
// HAS: OpDecorate %c_b XfbStride 20
// HAS: OpDecorate %c_b Location 1
#version 450
layout(location = 0, xfb_buffer = 1, xfb_offset = 0) out C { vec4 a; float b; } c;
void main() { c.a = vec4(gl_VertexIndex); c.b = 2.0; gl_Position = c.a; }
