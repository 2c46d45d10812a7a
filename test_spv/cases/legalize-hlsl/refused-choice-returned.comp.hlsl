// The choice is made in another function, and the message names the variable that receives it.
// input: invalid
// flags: --legalize-hlsl
// REFUSED: cannot legalize 'chosen'
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
Texture2D pick(bool is_warm) { if (is_warm) return red; return blue; }
[numthreads(1, 1, 1)]
void main() {
    Texture2D chosen = pick(dst[1].x > 0);
    dst[0] = chosen.Load(int3(0, 0, 0));
}
