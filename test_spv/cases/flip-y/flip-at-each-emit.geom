// The position is restored after each emit, for shaders that count on its being kept.
// flags: --flip-y
// CHECK: [[old]] = OpLoad %v4float [[position]]
// CHECK: OpFNegate
// CHECK: OpEmitVertex
// CHECK-NEXT: OpStore [[position]] [[old]]
// WORDS primitives+128: 1.0 -2.0 3.0 4.0
// WORDS primitives+289: 5.0 -6.0 7.0 8.0
#version 450
layout(points) in;
layout(line_strip, max_vertices = 2) out;
void emit() { EmitVertex(); }
void main() {
    gl_Position = vec4(1, 2, 3, 4);
    emit();
    gl_Position = vec4(5, 6, 7, 8);
    EmitVertex();
}
