// Each of these needs a capability in another way: by a type, a storage class, an opcode, an
// extended instruction, an enumerant, an operand's mask, a builtin, a decoration or a format.
// Only GroupNonUniform goes, which GroupNonUniformClustered implies.
// flags: --trim-capabilities
// COUNT-1: OpCapability {{GroupNonUniform.*}}
// COUNT-14: OpCapability
#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_ARB_sparse_texture_clamp : require
layout(push_constant) uniform Push { float16_t half_value; double wide; };
layout(binding = 0) uniform sampler2D textures[4];
layout(binding = 1) uniform writeonly image2DMSArray target;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main()
{
    color = textureClampARB(textures[nonuniformEXT(gl_SampleID)], interpolateAtCentroid(uv), 1.0);
    color.x += dFdxFine(float(half_value)) + float(wide) + subgroupClusteredAdd(uv.x, 2);
    imageStore(target, ivec3(textureSize(textures[0], 0), 0), 0, color);
}
