// A texture and a sampler are copied through locals.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
[numthreads(1, 1, 1)]
void main() {
    Texture2D t = red;
    SamplerState s = linear_filter;
    dst[0] = t.SampleLevel(s, float2(0.3, 0.6), 0);
}
