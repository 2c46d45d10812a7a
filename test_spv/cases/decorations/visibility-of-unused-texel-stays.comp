// The same holds for a texel.
// env: vulkan1.3
// flags: -O
// HAS: OpImageRead ... {{MakeTexelVisible.*}}
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0, r32ui) uniform queuefamilycoherent uimage2D counts;
layout(binding = 1) buffer Dst { uint dst; };
void main() {
    imageLoad(counts, ivec2(0));
    dst = 1;
}
