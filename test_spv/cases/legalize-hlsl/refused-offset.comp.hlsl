// A texel offset cannot come from a buffer.
// input: invalid
// flags: --legalize-hlsl
// REFUSED: 'red'
// REFUSED: offset that is only known at run time
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
float4 tap(float2 uv, int2 offset) { return red.SampleLevel(linear_filter, uv, 0, offset); }
[numthreads(1, 1, 1)]
void main() { dst[0] = tap(0.25, int2(dst[1].xy)); }
