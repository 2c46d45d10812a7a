// A texture comes back through an out parameter.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
void pick(out Texture2D t, out float scale) { t = blue; scale = 3; }
[numthreads(1, 1, 1)]
void main() {
    Texture2D t;
    float scale;
    pick(t, scale);
    dst[0] = t.Load(int3(0, 0, 0)) * scale;
}
