// Two stages that share a payload keep its type, though only one copies its array whole.
// env: vulkan1.2
// flags: --wrap-arrays-in-structs
// flags: --legalize-metal
// flags: --legalize-vulkan
// flags: --eliminate-dead-members --pad-array-elements --wrap-cbuffer-elements -Os
// CHECK: [[array]] = OpTypeArray %float %uint_4
// CHECK: [[payload]] = OpTypeStruct [[array]] $
// CHECK: [[pointer]] = OpTypePointer IncomingRayPayload{{KHR|NV}} [[payload]]
// CHECK: OpVariable [[pointer]]
#version 460
#extension GL_EXT_ray_tracing : require
struct P{ float w[4]; };
layout(location=0) rayPayloadInEXT P p;
void main(){ p.w=float[](1,2,3,4); }
