// Both arms of a branch assign the same texture.
// input: invalid
// flags: --legalize-hlsl
// ABSENT: OpVariable _ Function
// COUNT-1: OpImageFetch
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
[numthreads(1, 1, 1)]
void main() {
    Texture2D t;
    float scale;
    if (dst[1].x > 0) { t = red; scale = 2; } else { t = red; scale = 3; }
    dst[0] = t.Load(int3(0, 0, 0)) * scale;
}
