// A self-referential buffer reference is returned from a function; the recursive type must be
// handled, and every load through it keeps its Aligned operand. dst[0] = sum of the weights of the
// first `count` nodes. Running it needs a real device address in `head`; without one, check
// validity only.
// env: vulkan1.2
// flags: -O
// ABSENT: OpFunctionCall
// COUNT-1: OpTypeForwardPointer
// COUNT-2: OpLoad _ _ Aligned _
// flags: --eliminate-dead-code-aggressive
// ABSENT: %spare
// COUNT-2: OpLoad _ _ Aligned _
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Node { Node next; uint weight; };
layout(set = 0, binding = 0, std430) readonly buffer List { uint count; Node head; };
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
Node follow(Node n) { return n.next; }
Node start() { return head; }
void main() {
    Node spare = start();
    Node at = start();
    uint sum = 0u;
    for (uint k = 0u; k < count; ++k) { sum += at.weight; at = follow(at); }
    dst[0] = sum;
}
