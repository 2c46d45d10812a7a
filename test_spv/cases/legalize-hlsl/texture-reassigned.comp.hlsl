// Each read sees the texture that the local holds at that point.
// input: invalid
// flags: --legalize-hlsl
// CHECK: OpImageFetch
// COUNT-2: OpImageFetch
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
[numthreads(1, 1, 1)]
void main() {
    Texture2D t = red;
    dst[0] = t.Load(int3(1, 0, 0));
    t = blue;
    dst[1] = t.Load(int3(1, 0, 0));
}
