// Under the Vulkan memory model, coherence is an operand of the read, not a decoration.
// env: vulkan1.2
// flags: -O
// CHECK: OpLoopMerge
// HAS: OpImageRead
// DIFFERS: whether it ends depends on the image
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(set = 0, binding = 0, r32ui) queuefamilycoherent uniform uimage2D flag;
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    while (imageLoad(flag, ivec2(0)).x == 0u) {}
    dst[0] = 1u;
}
