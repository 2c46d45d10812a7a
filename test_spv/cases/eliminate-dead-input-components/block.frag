// Only any-stage changes what must match another shader, and then blocks but not arrays.
// flags: --eliminate-dead-input-components
// UNCHANGED
// flags: --eliminate-dead-input-components=any-stage
// HAS: %Block = OpTypeStruct %v4float %v2float $
// HAS: %row = OpVariable %_ptr_Input__arr_v4float_uint_3
// flags: --eliminate-dead-input-components=all
// REFUSED: takes any-stage
#version 450
layout(location = 0) in Block { vec4 a; vec2 b; float c; } block;
layout(location = 3) in vec4 row[3];
layout(location = 0) out vec4 color;
void main() { color = block.b.x + row[0]; }
