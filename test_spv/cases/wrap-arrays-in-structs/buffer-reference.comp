// An array behind a pointer that leads back to its own struct is wrapped.
// env: vulkan1.2
// flags: --wrap-arrays-in-structs
// HAS: %Node = OpTypeStruct %array_wrapper %_ptr_PhysicalStorageBuffer_Node
// flags: --wrap-arrays-in-structs --wrap-arrays-in-structs
// SAME-AS: --wrap-arrays-in-structs
#version 450
#extension GL_EXT_buffer_reference : require
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(buffer_reference) buffer Node;
layout(buffer_reference, std140) buffer Node { uint values[2]; Node next; };
layout(push_constant) uniform Root { Node head; };
void main() { uint values[2] = head.next.values; dst[0] = values[1]; }
