// Builtins, blocks and arrays that specialization sizes stay.
// flags: --interface-variable-scalar-replacement
// UNCHANGED
#version 450
layout(constant_id = 0) const int count = 2;
layout(location = 0) in Block { vec4 row[2]; } block;
layout(location = 2) in vec4 sized[count];
layout(location = 0) out vec4 color;
void main() {
    color = block.row[1] + sized[0];
    gl_SampleMask[0] = -1;
}
