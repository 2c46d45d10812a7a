// No one variable stands for an element that is chosen at run time.
// flags: --descriptor-scalar-replacement
// REFUSED: 'src'
// REFUSED: not constant
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 4) buffer Src { uint word; } src[3];
void main() { dst[0] = src[gl_WorkGroupID.x].word; }
