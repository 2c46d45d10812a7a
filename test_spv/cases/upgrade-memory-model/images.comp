// Texel accesses get the qualifiers. The loads of the handles do not.
// flags: --upgrade-memory-model
// HAS: OpImageRead ... MakeTexelVisible|NonPrivateTexel|VolatileTexel %uint_5
// HAS: OpImageWrite ... MakeTexelAvailable|NonPrivateTexel %uint_5
// HAS: OpAtomicIAdd %uint _ %uint_5 %uint_32768
// ABSENT: {{.*MakePointer.*}}
#version 450
layout(set = 0, binding = 0, r32ui) uniform volatile uimage2D source;
layout(set = 0, binding = 1, r32ui) uniform coherent uimage2D target;
void put(uvec4 texel) { imageStore(target, ivec2(0), texel); }
void main()
{
    put(imageLoad(source, ivec2(0)));
    imageAtomicAdd(source, ivec2(1), 1);
}
