// Each --external-texture is lowered inside the preset.
// flags: --legalize-metal --external-texture=0:0
// DIFFERS: the texture is read as video
// HAS: OpDecorate _ Binding 1
// HAS: OpDecorate _ Binding 2
// ABSENT: OpImageSampleImplicitLod
#version 450
layout(binding = 0) uniform sampler2D video;
layout(location = 0) out vec4 color;
void main() { color = texture(video, gl_FragCoord.xy); }
