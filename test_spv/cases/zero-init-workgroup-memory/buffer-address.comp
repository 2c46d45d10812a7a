// A physical pointer has no null constant.
// env: vulkan1.2
// flags: --zero-init-workgroup-memory
// CHECK: [[null]] = OpBitcast %_ptr_PhysicalStorageBuffer_Node
// CHECK: OpStore %head [[null]]
// WORDS 0:1: 1
// DIFFERS: the input reads a pointer that it never wrote
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
layout(buffer_reference) buffer Node { uint value; };
shared Node head;
void main() { o[0] = uvec2(head).x + 1u; }
