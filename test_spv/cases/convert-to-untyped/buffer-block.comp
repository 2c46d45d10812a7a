// A storage buffer in the Uniform class moves to its own, or its layout would be judged as std140.
// env: vulkan1.0
// older-tools: they lack SPV_KHR_untyped_pointers
// flags: --convert-to-untyped
// HAS: OpUntypedVariableKHR _ StorageBuffer %Dst
// ABSENT: BufferBlock
// WORDS 0:1: 0 1024
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { dst[1] = dst.length(); }
