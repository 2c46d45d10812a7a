// What cannot be read from two planes is refused, with the reason.
// flags: --lower-external-textures=0:0
// REFUSED: is a descriptor array
// flags: --lower-external-textures=0:1
// REFUSED: is not a single-sample 2D float texture
// flags: --lower-external-textures=0:2
// REFUSED: is not a single-sample 2D float texture
// flags: --lower-external-textures=0:3
// REFUSED: is not a single-sample 2D float texture
// flags: --lower-external-textures=0:4
// REFUSED: is not a single-sample 2D float texture
// flags: --lower-external-textures=0:5
// REFUSED: is not a single-sample 2D float texture
// flags: --lower-external-textures=0:6
// REFUSED: OpImageSampleDrefImplicitLod
// flags: --lower-external-textures=0:7
// REFUSED: OpImageSampleProjImplicitLod
// flags: --lower-external-textures=0:8
// REFUSED: OpImageSampleImplicitLod with an offset
// flags: --lower-external-textures=0:9
// REFUSED: OpImageFetch with an offset
// flags: --lower-external-textures=0:10
// REFUSED: OpImageSparseSampleImplicitLod
#version 450
#extension GL_ARB_sparse_texture2 : require
layout(binding = 0) uniform sampler2D list[2];
layout(binding = 1) uniform sampler3D volume;
layout(binding = 2) uniform sampler2DArray layers;
layout(binding = 3) uniform sampler2DMS samples;
layout(binding = 4) uniform isampler2D integers;
layout(binding = 5, rgba8) uniform image2D storage;
layout(binding = 6) uniform sampler2DShadow depth;
layout(binding = 7) uniform sampler2D projected;
layout(binding = 8) uniform sampler2D shifted;
layout(binding = 9) uniform sampler2D fetched;
layout(binding = 10) uniform sampler2D sparse;
layout(location = 0) in vec3 at;
layout(location = 0) out vec4 color;
void main() {
    sparseTextureARB(sparse, at.xy, color);
    color += texture(depth, at) + textureProj(projected, at);
    color += textureOffset(shifted, at.xy, ivec2(1)) + texelFetchOffset(fetched, ivec2(0), 0, ivec2(1));
}
