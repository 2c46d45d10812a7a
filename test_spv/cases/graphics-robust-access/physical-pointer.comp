// An address has no bounds.
// env: vulkan1.2
// flags: --graphics-robust-access
// REFUSED: a physical pointer has no known bounds
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
layout(buffer_reference) buffer Node { uint value; };
layout(push_constant) uniform P { Node node; };
void main() { o[0] = node.value; }
