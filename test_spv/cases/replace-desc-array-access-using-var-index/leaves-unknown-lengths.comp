// Runtime and specialized lengths have no list of cases, and a constant index needs none.
// env: vulkan1.2
// flags: --replace-desc-array-access-using-var-index
// UNCHANGED
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(constant_id = 0) const int count = 2;
layout(set = 0, binding = 3) uniform sampler2D specialized[count];
layout(set = 0, binding = 4) uniform sampler2D fixed_length[2];
layout(set = 0, binding = 5) uniform sampler2D runtime[];
void main()
{
    uint i = gl_LocalInvocationIndex;
    dst[0] = textureLod(specialized[i], vec2(0.3), 0) + textureLod(fixed_length[1], vec2(0.3), 0) +
             textureLod(runtime[i], vec2(0.3), 0);
}
