// Physical pointers of different types become one type, so the cast between them is a copy.
// env: vulkan1.2
// older-tools: they lack SPV_KHR_untyped_pointers
// flags: --convert-to-untyped
// COUNT-1: OpTypeUntypedPointerKHR PhysicalStorageBuffer
// ABSENT: OpTypeForwardPointer
// ABSENT: OpBitcast
// DIFFERS: the list has no end that the runner could supply
#version 450
#extension GL_EXT_buffer_reference : require
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; };
layout(buffer_reference) buffer Leaf { vec4 value; };
layout(push_constant) uniform Push { Node head; };
void main() { dst[0] = Leaf(head.next).value; }
