// A static global holds a texture that another function reads.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
static Texture2D current;
float4 fetch() { return current.Load(int3(1, 1, 0)); }
[numthreads(1, 1, 1)]
void main() {
    current = red;
    dst[0] = fetch();
    current = blue;
    dst[1] = fetch();
}
