// This gather takes derivatives. Inside the loop its quad may have lost invocations, so it cannot
// stand in for the one behind the loop.
// flags: -O
// COUNT-2: OpImageGather
#version 450
#extension GL_AMD_texture_gather_bias_lod : require
layout(set = 0, binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main()
{
    vec4 sum = vec4(0);
    do
        sum += textureGather(image, uv, 0, 1.0) + 1;
    while (sum.x < uv.x);
    color = sum + textureGather(image, uv, 0, 1.0);
}
