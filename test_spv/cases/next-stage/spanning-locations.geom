// An input that spans locations keeps every output inside it, however it is read.
// flags: --next-stage=@_last-column.frag
// HAS: OpStore %inside
// ABSENT: {{%before|%after}}
// HAS: OpEmitVertex
// DIFFERS: outputs are removed
#version 450
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 0) out mat2 before;
layout(location = 2) out vec4 first[2];
layout(location = 4) out vec4 inside;
layout(location = 5) out vec4 after;
void main() {
    before = mat2(1.0);
    inside = vec4(2.0);
    after = vec4(3.0);
    EmitVertex();
}
