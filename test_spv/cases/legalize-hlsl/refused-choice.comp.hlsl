// Vulkan cannot choose between two textures at run time.
// input: invalid
// flags: --legalize-hlsl
// REFUSED: 'chosen'
// REFUSED: 'red'
// REFUSED: 'blue'
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
[numthreads(1, 1, 1)]
void main() {
    Texture2D chosen = red;
    if (dst[1].x > 0) chosen = blue;
    dst[0] = chosen.Load(int3(0, 0, 0));
}
