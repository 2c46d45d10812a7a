// With nothing to convert, the module needs no new capability.
// older-tools: they lack SPV_KHR_untyped_pointers
// flags: --convert-to-untyped
// UNCHANGED
#version 450
layout(set = 0, binding = 3, rgba32f) uniform image2D map;
void main() { imageStore(map, ivec2(0), vec4(1)); }
