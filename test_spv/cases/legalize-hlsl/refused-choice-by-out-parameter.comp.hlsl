// The message names the source's variable, not the one that glslang makes up for the argument.
// input: invalid
// flags: --legalize-hlsl
// REFUSED: cannot legalize 'chosen'
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
void pick(bool is_warm, out Texture2D result) { if (is_warm) result = red; else result = blue; }
[numthreads(1, 1, 1)]
void main() {
    Texture2D chosen;
    pick(dst[1].x > 0, chosen);
    dst[0] = chosen.Load(int3(0, 0, 0));
}
