// An image or a sampler must be loaded in the block that uses it, though the validator does not
// check that. Within a block, one load serves.
// flags: -O
// flags: -Os
// flags: --redundancy-elimination
// CHECK: OpLoad _ %combined
// CHECK-NOT: OpLoad _ %combined
// CHECK: OpBranchConditional
// CHECK: [[again]] = OpLoad _ %combined
// CHECK: OpImageSampleExplicitLod _ [[again]]
// CHECK: [[picture]] = OpLoad _ %picture
// CHECK: [[filtering]] = OpLoad _ %filtering
// CHECK: OpSampledImage _ [[picture]] [[filtering]]
// CHECK: [[image]] = OpImage _ [[again]]
// CHECK: OpImageFetch _ [[image]]
#version 450
layout(binding = 0) uniform sampler2D combined;
layout(binding = 1) uniform texture2D picture;
layout(binding = 2) uniform sampler filtering;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main()
{
    color = texture(combined, uv) + texture(sampler2D(picture, filtering), uv) +
            texelFetch(combined, ivec2(0), 0);
    if (color.x > 0.5)
        color += textureLod(combined, uv * 2, 0) + textureLod(sampler2D(picture, filtering), uv, 0) +
                 texelFetch(combined, ivec2(1), 0);
}
