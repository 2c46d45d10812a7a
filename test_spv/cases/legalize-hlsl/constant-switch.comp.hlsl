// A switch on a constant picks the texture.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
Texture2D pick(int which) {
    Texture2D t = red;
    switch (which) {
    case 1: t = blue; break;
    default: break;
    }
    return t;
}
[numthreads(1, 1, 1)]
void main() { dst[0] = pick(1).Load(int3(0, 0, 0)) - pick(5).Load(int3(1, 0, 0)); }
