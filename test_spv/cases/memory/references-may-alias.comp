// A buffer reference may point into any buffer.
// env: vulkan1.2
// flags: -O
// CHECK: OpStore _ %uint_2 Aligned
// CHECK: OpLoad %uint
// DIFFERS: it needs a real address
#version 460
#extension GL_EXT_buffer_reference : require
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(buffer_reference) buffer Cell { uint word; };
layout(push_constant) uniform Push { Cell cell; };
void main() { dst[0] = 1; cell.word = 2; dst[1] = dst[0]; }
