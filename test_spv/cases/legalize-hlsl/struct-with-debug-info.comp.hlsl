// Debug information does not keep a struct of resources alive.
// compile: -gV
// input: invalid
// older-tools: spirv-opt leaves debug instructions outside any block
// flags: --legalize-hlsl
// HAS: DebugLine
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
struct Material { Texture2D albedo; SamplerState filter; float4 tint; };
Material make(Texture2D t, float4 tint) {
    Material m;
    m.albedo = t;
    m.filter = linear_filter;
    m.tint = tint;
    return m;
}
float4 shade(Material m, float2 uv) { return m.albedo.SampleLevel(m.filter, uv, 0) * m.tint; }
[numthreads(1, 1, 1)]
void main() { dst[0] = shade(make(red, 2), 0.5) + shade(make(blue, dst[1]), 0.25); }
