// The time is the subgroup's clock.
// flags: --amd-ext-to-khr
// HAS: OpExtension "SPV_KHR_shader_clock"
// HAS: OpReadClockKHR %ulong %uint_3
// DIFFERS: the device need not have AMD's extensions
#version 450
#extension GL_AMD_gcn_shader : require
#extension GL_ARB_gpu_shader_int64 : require
layout(set = 0, binding = 1) buffer Dst { uint64_t time; };
void main() { time = timeAMD(); }
