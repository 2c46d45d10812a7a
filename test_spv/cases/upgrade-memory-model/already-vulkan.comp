// A module in the Vulkan model has chosen its scopes, Device included.
// flags: --upgrade-memory-model
// UNCHANGED
#version 450
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { atomicAdd(dst[0], 1u, gl_ScopeDevice, 0, 0); }
