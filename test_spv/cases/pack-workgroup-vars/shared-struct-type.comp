// One Workgroup struct holds a, b and n, with Tile declared once and before it. o[0] = 7.
// env: vulkan1.2
// flags: --pack-workgroup-vars
// COUNT-1: OpTypeStruct %mat2v2float
// CHECK: %Tile = OpTypeStruct
// CHECK: %WorkgroupVars = OpTypeStruct %Tile %Tile %uint
// COUNT-1: OpVariable _ Workgroup
// WORDS 0:0: 7
// flags: --pack-workgroup-vars --pack-workgroup-vars
// SAME-AS: --pack-workgroup-vars
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
struct Tile { mat2 m; };
shared Tile a;
shared Tile b;
shared uint n;
void main() { a.m = mat2(3.0); b = a; n = 4u; o[0] = uint(b.m[1][1]) + atomicAdd(n, 1u); }
