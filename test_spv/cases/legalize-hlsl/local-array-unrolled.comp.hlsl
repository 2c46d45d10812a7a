// A loop over a local array of textures is unrolled.
// input: invalid
// flags: --legalize-hlsl
// ABSENT: OpLoopMerge
// COUNT-2: OpImageFetch
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
[numthreads(1, 1, 1)]
void main() {
    Texture2D layers[2];
    layers[0] = red;
    layers[1] = blue;
    float4 sum = 0;
    [unroll] for (int i = 0; i < 2; i++) sum += layers[i].Load(int3(0, 0, 0)) * (i + 1);
    dst[0] = sum;
}
