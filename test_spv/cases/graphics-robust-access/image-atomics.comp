// An atomic's texel lies inside its image: a cube has six faces, and samples are counted.
// flags: --graphics-robust-access
// HAS: OpCapability ImageQuery
// COUNT-4: OpImageQuerySize
// COUNT-1: OpImageQuerySamples
// HAS: OpCompositeConstruct %v3int _ %int_6
// CHECK: [[texel]] = OpExtInst %v2int _ SClamp
// CHECK: OpImageTexelPointer _ %flat_image [[texel]]
// DIFFERS: the input reads out of bounds
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 0, std430) buffer Src { int src[]; };
layout(binding = 2, r32ui) uniform uimage2D flat_image;
layout(binding = 3, r32ui) uniform uimageCube cube;
layout(binding = 4, r32ui) uniform uimageCubeArray cubes;
layout(binding = 5, r32ui) uniform uimage2DMS samples;
void main() {
    imageAtomicAdd(flat_image, ivec2(src[0]), 1u);
    imageAtomicAdd(cube, ivec3(src[0]), 1u);
    imageAtomicAdd(cubes, ivec3(src[0]), 1u);
    imageAtomicAdd(samples, ivec2(src[0]), src[0], 1u);
}
