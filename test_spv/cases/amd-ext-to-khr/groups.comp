// Without the extension Vulkan has no Groups capability, so the uniform forms go too.
// flags: --amd-ext-to-khr
// ABSENT: OpCapability Groups
// WORDS 0:1: 6 6 6 6  0 1 3 6  3 3 3 3
// DIFFERS: the device need not have AMD's extensions
#version 450
#extension GL_AMD_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 1) buffer Dst { uint dst[][4]; };
void main()
{
    uint i = gl_LocalInvocationIndex;
    dst[0][i] = addInvocationsNonUniformAMD(i);
    dst[1][i] = addInvocationsInclusiveScanNonUniformAMD(i);
    dst[2][i] = maxInvocationsAMD(i);
}
