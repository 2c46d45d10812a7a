// A callee that takes a texture returns from inside a loop.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
float4 first_bright(Texture2D t) {
    [loop] for (int i = 0; i < 2; i++) {
        float4 texel = t.Load(int3(i, 0, 0));
        if (texel.x > 0.5) return texel;
    }
    return -1;
}
[numthreads(1, 1, 1)]
void main() { dst[0] = first_bright(red); dst[1] = first_bright(blue); }
