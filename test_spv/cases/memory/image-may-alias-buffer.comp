// A texel buffer may share memory with a storage buffer, in both directions.
// flags: -O
// CHECK: OpStore _ %uint_1
// CHECK: OpImageRead
// CHECK: OpStore _ %uint_2
// CHECK: OpImageWrite
// CHECK: OpLoad %uint
// CHECK: OpImageRead
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 3, r32ui) uniform uimageBuffer texels;
void main() {
    dst[0] = 1;
    uvec4 seen = imageLoad(texels, 0);
    dst[0] = 2;
    imageStore(texels, 0, seen + 1);
    dst[1] = dst[0] + imageLoad(texels, 0).x;
}
