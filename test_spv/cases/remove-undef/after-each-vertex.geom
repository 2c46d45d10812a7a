// Emitting a vertex leaves the outputs undefined, so they are zeroed again.
// flags: --remove-undef
// CHECK: OpFunctionCall %void [[clear]]
// CHECK: OpEmitVertex
// CHECK-NEXT: OpFunctionCall %void [[clear]]
// CHECK: [[clear]] = OpFunction
// CHECK: OpStore %shade %float_0
// flags: --remove-undef --remove-undef
// SAME-AS: --remove-undef
#version 450
layout(points) in;
layout(points, max_vertices = 2) out;
layout(location = 0) out float shade;
void main() {
    shade = 1.0;
    gl_Position = gl_in[0].gl_Position;
    EmitVertex();
    gl_Position = -gl_in[0].gl_Position;
    EmitVertex();
}
