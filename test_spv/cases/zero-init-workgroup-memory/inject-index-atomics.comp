// LocalInvocationIndex is added; count and grid are zeroed before a barrier, idle is not. o[0] =
// 6, o[1] = 0.
// env: vulkan1.0
// flags: --zero-init-workgroup-memory
// HAS: OpDecorate %gl_LocalInvocationIndex BuiltIn LocalInvocationIndex
// CHECK: [[index]] = OpLoad %uint %gl_LocalInvocationIndex
// CHECK: OpIEqual %bool [[index]] %uint_0
// CHECK: OpStore %count %uint_0
// CHECK: [[i]] = OpPhi %uint [[index]]
// CHECK: OpULessThan %bool [[i]] %uint_15
// CHECK: [[column]] = OpUMod %uint [[i]] %uint_3
// CHECK: [[row]] = OpUDiv %uint [[i]] %uint_3
// CHECK: OpAccessChain _ %grid [[row]] [[column]]
// CHECK: OpIAdd %uint [[i]] %uint_6
// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_264
// CHECK: OpFunctionCall
// ABSENT: OpStore %idle
// WORDS 0:0: 6 0
#version 450
layout(local_size_x = 2, local_size_y = 3) in;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
struct Cell { uint v; bool seen; };
shared uint count;
shared Cell grid[5][3];
shared uint idle;
void bump() { atomicAdd(count, 1u); }
void main() {
    bump();
    barrier();
    if (gl_LocalInvocationID == uvec3(0)) { o[0] = count; o[1] = grid[4][2].v; }
}
