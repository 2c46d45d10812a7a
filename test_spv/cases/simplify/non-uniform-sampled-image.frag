// The sampled image that reaches the sample is still NonUniform after its copies are gone.
// env: vulkan1.2
// flags: -O
// CHECK: OpImageSampleImplicitLod %v4float [[sampled]]
// HAS: OpDecorate [[sampled]] NonUniform
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 3) uniform texture2D pictures[4];
layout(set = 0, binding = 4) uniform sampler filtering;
layout(location = 0) out vec4 color;
vec4 look(uint i) { return texture(nonuniformEXT(sampler2D(pictures[i], filtering)), vec2(0.5)); }
void main() { color = look(uint(gl_FragCoord.x) & 3); }
