// tap is specialized: the call with video converts YUV at level 0, the call with logo is
// unchanged. Plane 1 is a combined sampler at 0:2, the parameters are at 0:3.
// env: vulkan1.2
// flags: --lower-external-textures=0:0
// HAS: OpDecorate %external_0_0_plane1 Binding 2
// HAS: OpDecorate %external_0_0_params Binding 3
// HAS: %video = OpVariable [[combined]]
// HAS: %external_0_0_plane1 = OpVariable [[combined]]
// HAS: OpFunctionCall %v4float %tap_s21_ %logo
// HAS: OpFunctionCall %v4float %tap_s21__0 $
// COUNT-1: OpImageSampleImplicitLod
// COUNT-2: OpImageSampleExplicitLod ... Lod %float_0
// COUNT-1: OpFunctionCall %v4float %external_sample
// DIFFERS: the texture is now read as video
// flags: --lower-external-textures=0:0 --lower-external-textures=0:0
// SAME-AS: --lower-external-textures=0:0
// DIFFERS: the texture is now read as video
// flags: --lower-external-textures=0:0,7,5 --lower-external-textures=0:1
// HAS: OpDecorate %external_0_0_plane1 Binding 7
// HAS: OpDecorate %external_0_0_params Binding 5
// HAS: OpDecorate %external_0_1_plane1 Binding 8
// ABSENT: OpImageSampleImplicitLod
// DIFFERS: the texture is now read as video
// flags: --lower-external-textures=0:0,1,5
// REFUSED: at binding 0:1, which 'logo'
// flags: --lower-external-textures=0:0,5,5
// REFUSED: at binding 0:5, which 'external_0_0_plane1' occupies
// flags: --lower-external-textures=1:0
// REFUSED: external texture 1:0: no texture has that binding
#version 450
layout(set = 0, binding = 0) uniform sampler2D video;
layout(set = 0, binding = 1) uniform sampler2D logo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
vec4 tap(sampler2D s) { return texture(s, uv); }
void main() { color = tap(video) * tap(logo); }
