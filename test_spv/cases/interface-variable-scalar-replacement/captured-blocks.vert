// The blocks of a captured array go to different buffers, which their one type cannot say.
// flags: --interface-variable-scalar-replacement
// REFUSED: gives each block its own buffer
#version 450
layout(location = 0, xfb_buffer = 0) out Block { layout(xfb_offset = 0) float a; } blocks[2];
void main() { blocks[0].a = blocks[1].a = 1.0; }
