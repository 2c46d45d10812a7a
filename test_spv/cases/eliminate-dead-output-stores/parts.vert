// A store goes if it reaches no live location or builtin. Position is always live.
// flags: --eliminate-dead-output-stores=locations:1,4,7;builtins:3
// ABSENT: OpStore _ %float_10
// ABSENT: OpStore _ %float_12
// ABSENT: OpStore _ %float_14
// HAS: OpStore _ %float_11
// HAS: OpStore _ %float_13
// HAS: OpStore _ %float_15
// HAS: OpStore %basis
// HAS: %unread = OpVariable
// COUNT-5: OpStore
// flags: --eliminate-dead-output-stores=locations:;builtins:
// COUNT-1: OpStore
#version 450
layout(location = 0) out float row[2];
layout(location = 2) out Block { float a; float b[2]; } block;
layout(location = 6) out mat2 basis;
layout(location = 8) out vec2 unread;
void main() {
    row[0] = 10.0;
    row[1] = 11.0;
    block.b[0] = 12.0;
    block.b[1] = 13.0;
    gl_PointSize = 14.0;
    gl_ClipDistance[0] = 15.0;
    basis = mat2(1.0);
    unread = vec2(2.0);
    gl_Position = vec4(0.0);
}
