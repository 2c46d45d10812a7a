// The code reads back what it wrote, by lane and in a callee. The runner draws vertices 3 to 8, with
// a record of 152 words for each: location 0 at its start, and the position at word 128.
// flags: --flip-y
// flags: --flip-y -O
// flags: --legalize-metal --flip-y
// WORDS vertices: 2.0
// WORDS vertices+128: 1.0 -2.0 3.0 4.0
// WORDS vertices+280: 1.0 -12.0 3.0 4.0
// flags: --flip-y --flip-y
// WORDS vertices+128: 1.0 2.0 3.0 4.0
#version 450
invariant gl_Position;
layout(location = 0) out float seen;
void raise() { gl_Position.y += 10.0; }
void main() {
    gl_Position = vec4(1, 2, 3, 4);
    seen = gl_Position.y;
    if (gl_VertexIndex == 3)
        return;
    raise();
}
