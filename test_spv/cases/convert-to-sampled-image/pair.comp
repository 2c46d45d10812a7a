// Sampling with the sampler of the same binding needs no joining. A fetch, and another sampler,
// get the image alone. Numbers are read as in C. An image that is never loaded stays.
// flags: --convert-to-sampled-image=0:3
// flags: --convert-to-sampled-image=0x0:03
// CHECK: [[map]] = OpLoad _ %map
// CHECK: OpImageSampleExplicitLod _ [[map]]
// CHECK: [[fetched]] = OpImage
// CHECK: OpImageFetch _ [[fetched]]
// CHECK: [[image]] = OpImage
// CHECK: OpSampledImage _ [[image]]
// COUNT-1: OpSampledImage
// PEER: --convert-to-sampled-image=0:3
// flags: --convert-to-sampled-image=0:5
// UNCHANGED
// flags: --convert-to-sampled-image=0:4
// REFUSED: no image has its binding
// flags: --convert-to-sampled-image=0:
// flags: --convert-to-sampled-image=0:3,0:4
// flags: --convert-to-sampled-image=-1:3
// REFUSED: SET:BINDING
#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) uniform texture2D map;
layout(set = 0, binding = 3) uniform sampler own;
layout(set = 0, binding = 4) uniform sampler other;
layout(set = 0, binding = 5) uniform texture2D unused;
void main()
{
    dst[0] = textureLod(sampler2D(map, own), vec2(0.3), 0);
    dst[1] = texelFetch(map, ivec2(1), 0);
    dst[2] = textureLod(sampler2D(map, other), vec2(0.6), 0);
}
