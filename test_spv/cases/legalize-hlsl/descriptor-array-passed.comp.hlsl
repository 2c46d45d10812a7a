// A whole descriptor array is passed by value and indexed at run time.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
cbuffer Settings : register(b2) { uint zero, one; };
Texture2D layers[2] : register(t3);
float4 fetch(Texture2D list[2], uint i) { return list[i].Load(int3(1, 0, 0)); }
[numthreads(1, 1, 1)]
void main() { dst[0] = fetch(layers, one & 1); }
