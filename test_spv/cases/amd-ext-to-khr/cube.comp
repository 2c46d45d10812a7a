// The face and coordinates of a direction, for each of the six faces and for a tie.
// flags: --amd-ext-to-khr
// ABSENT: "SPV_AMD_gcn_shader"
// BUFFER 0:0: 4.0 1.0 2.0 0 -4.0 1.0 2.0 0 1.0 4.0 2.0 0 1.0 -4.0 2.0 0 1.0 2.0 4.0 0 1.0 2.0 -4.0 0 1.0 1.0 1.0 0
// WORDS 0:1: 0.0 0.25 0.375 _ 1.0 0.75 0.375 _ 2.0 0.625 0.75 _ 3.0 0.625 0.25 _
// WORDS 0:1+16: 4.0 0.625 0.25 _ 5.0 0.375 0.25 _ 4.0 1.0 0.0
// PEER: --amd-ext-to-khr
// DIFFERS: the device need not have AMD's extensions
#version 450
#extension GL_AMD_gcn_shader : require
layout(set = 0, binding = 0) buffer Src { vec3 src[7]; };
layout(set = 0, binding = 1) buffer Dst { vec3 dst[7]; };
void main()
{
    for (int i = 0; i < 7; i++)
        dst[i] = vec3(cubeFaceIndexAMD(src[i]), cubeFaceCoordAMD(src[i]));
}
