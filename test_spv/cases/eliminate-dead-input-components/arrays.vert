// An array ends after its last named element, unless it is indexed by a variable or used whole.
// flags: --eliminate-dead-input-components
// HAS: %start = OpVariable %_ptr_Input__arr_v4float_uint_2
// HAS: %unread = OpVariable %_ptr_Input__arr_v4float_uint_1
// HAS: %indexed = OpVariable %_ptr_Input__arr_v4float_uint_3
// HAS: %whole = OpVariable %_ptr_Input__arr_v4float_uint_3
// PEER: --eliminate-dead-input-components
#version 450
layout(location = 0) in vec4 start[3];
layout(location = 3) in vec4 unread[3];
layout(location = 6) in vec4 indexed[3];
layout(location = 9) in vec4 whole[3];
void main() {
    vec4 copy[3] = whole;
    gl_Position = start[1] + indexed[gl_VertexIndex & 1] + copy[0];
}
