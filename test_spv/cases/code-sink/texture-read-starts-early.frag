// A texture read stays ahead of the work that hides its latency, in the block of its handle.
// flags: -O
// flags: --ssa-rewrite --code-sink
// CHECK: OpSampledImage
// CHECK: OpImageSampleExplicitLod
// CHECK: OpBranchConditional
#version 460
layout(set = 0, binding = 3) uniform texture2D map;
layout(set = 0, binding = 4) uniform sampler nearest;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    vec4 texel = textureLod(sampler2D(map, nearest), uv, 0);
    color = vec4(uv, 0, 1);
    if (uv.x > uv.y) color = texel;
}
