// Video has one level, so biases and gradients go. A non-uniform sampler stays marked.
// env: vulkan1.2
// compile: -gV
// flags: --lower-external-textures=0:0
// ABSENT: {{Bias|Grad|OpImageQueryLevels}}
// COUNT-2: OpFunctionCall %v4float %external_sample
// CHECK: OpDecorate [[pair]] NonUniform
// CHECK: %external_sample = OpFunction
// CHECK: [[pair]] = OpSampledImage
// DIFFERS: the texture is now read as video
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D video;
layout(binding = 1) uniform sampler samplers[2];
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;
void main() {
    color = texture(nonuniformEXT(sampler2D(video, samplers[int(at.x) & 1])), at, 2.0);
    color += textureGrad(sampler2D(video, samplers[0]), at, at, at);
    color *= textureQueryLevels(sampler2D(video, samplers[0]));
}
