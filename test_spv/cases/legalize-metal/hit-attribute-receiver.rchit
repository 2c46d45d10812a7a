// Each end of a hit attribute keeps its type, with the member that it never reads.
// env: vulkan1.2
// flags: --wrap-arrays-in-structs
// flags: --legalize-metal
// flags: --legalize-vulkan
// flags: --eliminate-dead-members --pad-array-elements --wrap-cbuffer-elements -Os
// CHECK: [[array]] = OpTypeArray %float %uint_4
// CHECK: [[payload]] = OpTypeStruct [[array]] %uint $
// CHECK: [[pointer]] = OpTypePointer HitAttribute{{KHR|NV}} [[payload]]
// CHECK: OpVariable [[pointer]]
#version 460
#extension GL_EXT_ray_tracing : require
struct P { float w[4]; uint unread; };
hitAttributeEXT P p;
layout(binding = 0) buffer O { float o; };
void main() { o = p.w[2]; }
