// An element of a descriptor array, chosen at run time, goes through a local.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
cbuffer Settings : register(b2) { uint zero, one; };
Texture2D layers[2] : register(t3);
float4 fetch(Texture2D t) { return t.Load(int3(1, 0, 0)); }
[numthreads(1, 1, 1)]
void main() {
    Texture2D t = layers[one & 1];
    dst[0] = fetch(t);
}
