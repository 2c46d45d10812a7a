// Minimum, maximum and median of three, as floats, unsigned and signed. The version stays.
// env: vulkan1.0
// flags: --amd-ext-to-khr --target-env=vulkan1.0
// ABSENT: "SPV_AMD_shader_trinary_minmax"
// BUFFER 0:0: 5.0 -1.0 2.0 5 -1 2
// WORDS 0:1: -1.0 5.0 2.0 2 -1 5 -1 5 2
// DIFFERS: the device need not have AMD's extensions
#version 450
#extension GL_AMD_shader_trinary_minmax : require
layout(set = 0, binding = 0) buffer Src { float a, b, c; int i, j, k; };
layout(set = 0, binding = 1) buffer Dst { float f[3]; uint u[3]; int s[3]; };
void main()
{
    uint p = i, q = j, r = k;
    f = float[](min3(a, b, c), max3(a, b, c), mid3(a, b, c));
    u = uint[](min3(p, q, r), max3(p, q, r), mid3(p, q, r));
    s = int[](min3(i, j, k), max3(i, j, k), mid3(i, j, k));
}
