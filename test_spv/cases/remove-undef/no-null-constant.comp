// An array that specialization sizes is zeroed by a loop, and an address by a cast.
// env: vulkan1.2
// flags: --remove-undef
// DIFFERS: the input is undefined
// COUNT-2: OpLoopMerge
// WORDS 0:1: 0 0 0
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(constant_id = 0) const int N = 4;
layout(buffer_reference) buffer Node { int value; };
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
int global[N];
void main() {
    int local[N];
    Node node;
    dst[0] = local[src[3]];
    dst[1] = global[src[2]];
    dst[2] = int(uvec2(node).x);
}
