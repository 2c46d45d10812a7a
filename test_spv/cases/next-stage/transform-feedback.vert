// What transform feedback captures stays, as a variable or as a member.
// flags: --next-stage=@_uv.frag
// HAS: OpStore %captured
// HAS: OpAccessChain _ %block %int_0
// ABSENT: OpAccessChain _ %block %int_1
// ABSENT: %lost
#version 450
layout(location = 0) out vec2 uv;
layout(location = 1, xfb_offset = 0) out float captured;
layout(location = 2) out Block { layout(xfb_offset = 4) float kept; float dropped; } block;
layout(location = 4) out float lost;
void main() {
    uv = vec2(captured = 1.0);
    block.kept = 2.0;
    block.dropped = 3.0;
    lost = 4.0;
    gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex & 2, 0.0, 1.0);
}
