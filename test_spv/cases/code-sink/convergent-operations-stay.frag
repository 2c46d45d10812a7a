// Fewer invocations run the arm, so derivatives and subgroup operations stay in front of it.
// flags: -O
// flags: --ssa-rewrite --code-sink
// CHECK: OpDPdx
// CHECK: OpGroupNonUniformFMax
// CHECK: OpImageSampleImplicitLod
// CHECK: OpBranchConditional
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(set = 0, binding = 3) uniform sampler2D map;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    float slope = dFdx(uv.x), most = subgroupMax(uv.y);
    vec4 texel = texture(map, uv);
    color = vec4(uv, 0, 1);
    if (uv.x > uv.y) color = texel * slope + most;
}
