// Two indices give a switch inside each case of another. The arrays can then be split.
// flags: --replace-desc-array-access-using-var-index
// GROUPS: 6
// COUNT-4: OpSwitch
// COUNT-6: OpImageSampleExplicitLod
// PEER: --replace-desc-array-access-using-var-index
// flags: --replace-desc-array-access-using-var-index --descriptor-scalar-replacement
// HAS: OpDecorate %maps_2_ Binding 5
// DIFFERS: bindings move
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) uniform texture2D maps[3];
layout(set = 0, binding = 8) uniform sampler filters[2];
void main()
{
    uint i = gl_WorkGroupID.x;
    dst[i] = textureLod(sampler2D(maps[i % 3], filters[i / 3 % 2]), vec2(0.3), 0);
}
