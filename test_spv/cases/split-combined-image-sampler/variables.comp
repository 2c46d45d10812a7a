// Both halves get the binding, and names that reflection shows. An unused variable is split too.
// env: vulkan1.2
// flags: --split-combined-image-sampler
// HAS: OpEntryPoint ... %unused_image ... %unused_sampler
// HAS: OpDecorate %maps_image Binding 4
// HAS: OpDecorate %maps_sampler Binding 4
// CHECK: [[image]] = OpLoad _ %map_image
// CHECK: [[sampler]] = OpLoad _ %map_sampler
// CHECK: OpSampledImage _ [[image]] [[sampler]]
// CHECK: OpAccessChain _ %maps_image [[i]]
// CHECK: OpAccessChain _ %maps_sampler [[i]]
// COUNT-2: OpSampledImage
// PEER: --split-combined-image-sampler
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) uniform sampler2D map;
layout(set = 0, binding = 4) uniform sampler2D maps[3];
layout(set = 0, binding = 5) uniform sampler2D unused;
void main()
{
    dst[0] = textureLod(map, vec2(0.3), 0);
    dst[1] = textureLod(maps[gl_LocalInvocationIndex + 2], vec2(0.6), 0);
    dst[2] = texelFetch(map, ivec2(1), 0);
}
