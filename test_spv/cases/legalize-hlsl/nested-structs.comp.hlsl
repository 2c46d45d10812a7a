// Resources lie two structs deep, and the whole is copied.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
struct Material { Texture2D albedo; SamplerState filter; float4 tint; };
struct Layers { Material base; Material coat; float blend; };
float4 shade(Material m) { return m.albedo.SampleLevel(m.filter, 0.5, 0); }
[numthreads(1, 1, 1)]
void main() {
    Layers a;
    a.base.albedo = red;
    a.base.filter = linear_filter;
    a.base.tint = 1;
    a.coat = a.base;
    a.coat.albedo = blue;
    a.blend = 0.25;
    Layers b = a;
    dst[0] = lerp(shade(b.base), shade(b.coat), b.blend);
}
