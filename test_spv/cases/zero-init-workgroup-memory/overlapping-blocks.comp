// Blocks overlay each other, so each is cleared before a barrier of its own. A storage-only 16-bit
// zero comes from a conversion.
// env: vulkan1.2
// flags: --zero-init-workgroup-memory
// CHECK: OpStore _ %uint_0
// CHECK: OpControlBarrier
// CHECK: [[zero]] = OpFConvert %v2half
// CHECK: OpStore _ [[zero]]
// CHECK: OpControlBarrier
// WORDS 0:1: 1
#version 450
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
shared A { uint words[4]; };
shared B { uint16_t halves[8]; f16vec2 pair; };
void main() { o[0] = words[3] + uint(halves[1]) + 1u; }
