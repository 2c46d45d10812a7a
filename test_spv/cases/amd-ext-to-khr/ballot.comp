// Swizzles, a write to one invocation and a masked count.
// flags: --amd-ext-to-khr
// ABSENT: "SPV_AMD_shader_ballot"
// WORDS 0:1: 11 10 13 12  13 13 11 11  10 11 99 13  0 1 1 2
// DIFFERS: the device need not have AMD's extensions
#version 450
#extension GL_AMD_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 1) buffer Dst { uint dst[][4]; };
void main()
{
    uint i = gl_LocalInvocationIndex, x = 10 + i;
    dst[0][i] = swizzleInvocationsAMD(x, uvec4(1, 0, 3, 2));
    dst[1][i] = swizzleInvocationsMaskedAMD(x, uvec3(2, 1, 2));
    dst[2][i] = writeInvocationAMD(x, 99u, 2u);
    dst[3][i] = mbcntAMD(5ul);
}
