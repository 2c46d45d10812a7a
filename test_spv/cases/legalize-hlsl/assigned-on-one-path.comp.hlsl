// A texture that only one path assigns can only be that texture.
// input: invalid
// flags: --legalize-hlsl
// ABSENT: OpUndef
// COUNT-1: OpImageFetch
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
[numthreads(1, 1, 1)]
void main() {
    Texture2D t;
    bool is_lit = dst[1].x > 0;
    if (is_lit) t = red;
    dst[2] = 1;
    if (is_lit) dst[0] = t.Load(int3(0, 0, 0));
}
