// video stays at 0:1 as plane 0; plane 1 appears at 0:3 and the parameters at 0:4. Sample, fetch
// and size go through generated functions, also via the function parameter.
// env: vulkan1.1
// flags: --lower-external-textures=0:1
// HAS: OpDecorate %video Binding 1
// HAS: OpDecorate %external_0_1_plane1 Binding 3
// HAS: OpDecorate %external_0_1_params Binding 4
// HAS: OpFunctionCall %v4float %external_sample
// HAS: OpFunctionCall %v4float %external_fetch
// HAS: OpFunctionCall %v2uint %external_size
// ABSENT: OpImageQuerySizeLod
// HAS: OpMemberDecorate %ExternalTextureParams 0 Offset 0
// HAS: OpMemberDecorate %ExternalTextureParams 1 Offset 4
// HAS: OpMemberDecorate %ExternalTextureParams 2 Offset 8
// HAS: OpMemberDecorate %ExternalTextureParams 3 Offset 16
// HAS: OpMemberDecorate %ExternalTextureParams 4 Offset 64
// HAS: OpMemberDecorate %ExternalTextureParams 5 Offset 96
// HAS: OpMemberDecorate %ExternalTextureParams 6 Offset 128
// HAS: OpMemberDecorate %ExternalTextureParams 7 Offset 176
// HAS: OpMemberDecorate %ExternalTextureParams 8 Offset 208
// HAS: OpMemberDecorate %ExternalTextureParams 9 Offset 240
// HAS: OpMemberDecorate %ExternalTextureParams 10 Offset 256
// HAS: OpMemberDecorate %ExternalTextureParams 11 Offset 272
// DIFFERS: the texture is now read as video
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 1) uniform texture2D video;
layout(set = 0, binding = 2) uniform sampler smp;
vec4 tap(texture2D t, vec2 uv) { return textureLod(sampler2D(t, smp), uv, 0.0); }
void main() {
    o[0] = packUnorm4x8(tap(video, vec2(0.5)));
    o[1] = packUnorm4x8(texelFetch(sampler2D(video, smp), ivec2(1, 0), 0));
    o[2] = uint(textureSize(sampler2D(video, smp), 0).x);
}
