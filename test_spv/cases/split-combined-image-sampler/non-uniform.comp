// NonUniform reaches the joined handle, which is where Vulkan asks for it.
// env: vulkan1.2
// flags: --split-combined-image-sampler
// CHECK: OpDecorate [[joined]] NonUniform
// CHECK: [[joined]] = OpSampledImage
// PEER: --split-combined-image-sampler
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(local_size_x = 2) in;
layout(set = 0, binding = 3) uniform sampler2D maps[];
void main()
{
    uint i = gl_LocalInvocationIndex;
    dst[i] = textureLod(maps[nonuniformEXT(i)], vec2(0.3), 0);
}
