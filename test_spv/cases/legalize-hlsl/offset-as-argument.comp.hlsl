// A texel offset must be a constant, which it is once the callee is inlined.
// input: invalid
// flags: --legalize-hlsl
// HAS: Lod|ConstOffset
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
float4 tap(float2 uv, int2 offset) { return red.SampleLevel(linear_filter, uv, 0, offset); }
[numthreads(1, 1, 1)]
void main() { dst[0] = tap(0.25, int2(1, 0)); }
