// A swizzle reads zero from an inactive invocation. A vector is chosen lane by lane before 1.4.
// flags: --amd-ext-to-khr
// HAS: OpCompositeConstruct %v2bool
// WORDS 0:1: 0 7 13 12
// DIFFERS: the device need not have AMD's extensions
#version 450
#extension GL_AMD_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 1) buffer Dst { uint dst[][4]; };
void main()
{
    uint i = gl_LocalInvocationIndex;
    uvec2 x = uvec2(i, 10 + i);
    dst[0][i] = i == 1 ? 7 : swizzleInvocationsAMD(x, uvec4(1, 0, 3, 2)).y;
}
