// Elements of two arrays have no index in common.
// input: invalid
// flags: --legalize-hlsl
// REFUSED: 'chosen'
RWStructuredBuffer<float4> dst : register(u1);
Texture2D days[2] : register(t3);
Texture2D nights[2] : register(t5);
[numthreads(1, 1, 1)]
void main() {
    Texture2D chosen = days[1];
    if (dst[1].x > 0) chosen = nights[1];
    dst[0] = chosen.Load(int3(0, 0, 0));
}
