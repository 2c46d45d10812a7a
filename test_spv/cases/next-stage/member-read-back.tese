// Of a block that the next stage partly reads, a member that this stage reads back is still written.
// flags: --next-stage=@_uv.frag
// NOT-JUDGED: nothing observed. Only a vertex shader is drawn with its next stage.
// COUNT-2: OpAccessChain _ %block %int_1
// ABSENT: OpAccessChain _ %block %int_2
#version 450
layout(triangles) in;
layout(location = 0) out Block { vec2 uv; float read_back; float unread; } block;
void main() {
    block.read_back = gl_TessCoord.x;
    block.unread = 1.0;
    block.uv = vec2(block.read_back);
}
