// A static struct is set up in one function and read in another.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
struct Material { Texture2D albedo; SamplerState filter; float4 tint; };
static Material material;
void set_up() { material.albedo = blue; material.filter = linear_filter; material.tint = 0.5; }
float4 shade() { return material.albedo.SampleLevel(material.filter, 0.5, 0) * material.tint; }
[numthreads(1, 1, 1)]
void main() { set_up(); dst[0] = shade(); }
