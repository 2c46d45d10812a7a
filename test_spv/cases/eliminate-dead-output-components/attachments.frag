// A fragment shader's array ends after its last named element.
// flags: --eliminate-dead-output-components
// HAS: %colors = OpVariable %_ptr_Output__arr_v4float_uint_2
#version 450
layout(location = 0) out vec4 colors[4];
void main() { colors[0] = colors[1] = gl_FragCoord; }
