// An output that this stage reads back becomes an ordinary variable.
// env: vulkan1.2
// compile: -gV
// flags: --next-stage=@_uv.frag
// ABSENT: OpDecorate _ Location 1
// HAS: Sin
// HAS: OpStore %uv
#version 450
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 wave;
void main() {
    wave = sin(vec4(gl_VertexIndex));
    uv = wave.xy;
    gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex & 2, 0.0, 1.0);
}
