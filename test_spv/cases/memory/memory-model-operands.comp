// In the Vulkan memory model, coherent and volatile are operands of each access.
// env: vulkan1.2
// flags: -O
// COUNT-2: OpLoad _ _ MakePointerVisible|NonPrivatePointer
// COUNT-2: OpStore _ _ MakePointerAvailable|NonPrivatePointer
// COUNT-1: OpLoad _ _ {{Volatile.*}}
#version 460
#extension GL_KHR_memory_scope_semantics : require
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
#pragma use_vulkan_memory_model
layout(set = 0, binding = 0) devicecoherent buffer Src { uint src[]; };
layout(set = 0, binding = 3) volatile buffer Port { uint port; };
void main() { src[0] = 1; src[0] = 2; uint ignored = port; dst[0] = src[0] + src[0]; }
