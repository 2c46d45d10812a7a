// Push constants take only uniform indices (VUID-RuntimeSpirv-None-04745); a copy takes any.
// flags: -O
// CHECK: [[copy]] = OpVariable _ Function
// CHECK: [[element]] = OpAccessChain _ [[copy]]
// CHECK: OpLoad _ [[element]]
#version 450
layout(local_size_x = 4) in;
layout(push_constant) uniform Constants { uint table[4]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main()
{
    uint copy[4] = table;
    dst[gl_LocalInvocationIndex] = copy[gl_LocalInvocationIndex];
}
