// One function is given two textures.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
float4 tap(Texture2D t, SamplerState s, float2 uv) { return t.SampleLevel(s, uv, 0); }
[numthreads(1, 1, 1)]
void main() { dst[0] = tap(red, linear_filter, 0.25) - tap(blue, linear_filter, 0.75); }
