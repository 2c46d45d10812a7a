// A module without these extensions keeps its version and capabilities.
// env: vulkan1.0
// flags: --amd-ext-to-khr
// UNCHANGED
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { dst[0] = min(dst[1], 3); }
