// What members, variables and Workgroup storage said, each access says. Others stay private.
// flags: --upgrade-memory-model
// HAS: OpCapability VulkanMemoryModel
// HAS: OpMemoryModel Logical Vulkan
// ABSENT: {{OpDecorate|OpMemberDecorate}} ... {{Coherent|Volatile}}
// CHECK: OpLoad %uint _ $
// CHECK: OpStore %cell _ MakePointerAvailable|NonPrivatePointer %uint_2
// CHECK: OpMemoryBarrier %uint_5
// CHECK: OpLoad %uint %cell MakePointerVisible|NonPrivatePointer %uint_2
// CHECK: OpStore _ _ MakePointerAvailable|NonPrivatePointer %uint_5
// CHECK: OpLoad %uint _ Volatile|MakePointerVisible|NonPrivatePointer %uint_5
// CHECK: OpAtomicIAdd %uint _ %uint_5 %uint_0
// CHECK: OpAtomicCompareExchange %uint _ %uint_5 %uint_32768 %uint_32768
// WORDS 0:1: 1 0
// PEER: --upgrade-memory-model
#version 450
layout(set = 0, binding = 0) buffer Src { uint total, plain; volatile uint flag; };
layout(set = 0, binding = 1) coherent buffer Dst { uint dst[]; };
shared uint cell;
void main()
{
    cell = plain;
    memoryBarrier();
    dst[0] = cell;
    atomicAdd(total, flag);
    atomicCompSwap(flag, 2, 7);
}
