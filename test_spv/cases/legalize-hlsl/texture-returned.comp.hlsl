// A function returns a texture, early on one path, and the choice is a constant.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
Texture2D pick(bool warm, Texture2D fallback) {
    if (warm) return red;
    return fallback;
}
[numthreads(1, 1, 1)]
void main() { dst[0] = pick(true, blue).Load(int3(0, 1, 0)) + 2 * pick(false, blue).Load(int3(1, 1, 0)); }
