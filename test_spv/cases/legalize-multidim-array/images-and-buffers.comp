// Elements keep their order. Constant indices stay constant, and arrays inside a block stay nested.
// input: invalid
// flags: --legalize-multidim-array
// CHECK: [[first]] = OpIMul %uint _ %uint_3
// CHECK: [[i]] = OpIAdd %uint [[first]]
// CHECK: OpAccessChain _ %maps [[i]] $
// CHECK: OpAccessChain _ %blocks %uint_2 %int_0 %int_1 %int_0
// PEER: --legalize-multidim-array
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) uniform sampler2D maps[2][3];
layout(set = 0, binding = 4) uniform Block { vec4 v[2][2]; } blocks[2][2];
void main() { dst[0] = textureLod(maps[1 - gl_LocalInvocationIndex][2], vec2(0.3), 0) + blocks[1][0].v[1][0]; }
