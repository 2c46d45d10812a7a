// A choice among the elements of one descriptor array is a choice of the index, and that may differ
// between invocations.
// env: vulkan1.2
// input: invalid
// older-tools: glslang writes BufferBlock in SPIR-V 1.5
// flags: --legalize-hlsl
// HAS: OpCapability SampledImageArrayNonUniformIndexing
// HAS: [[sampled]] = OpSampledImage
// HAS: OpDecorate [[sampled]] NonUniform
// WORDS 0:1: 0 2 1
StructuredBuffer<uint> src : register(t0);
RWStructuredBuffer<uint> dst : register(u1);
Texture2D maps[3] : register(t3);
SamplerState linear_filter : register(s6);
bool same(Texture2D a, Texture2D b) {
    return all(a.SampleLevel(linear_filter, 0.3, 0) == b.SampleLevel(linear_filter, 0.3, 0));
}
[numthreads(3, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Texture2D chosen = maps[0];
    if (lane == 1) chosen = maps[src[2]];
    else if (lane == 2) chosen = maps[1];
    dst[lane] = (same(chosen, maps[1]) ? 1 : 0) + (same(chosen, maps[2]) ? 2 : 0);
}
