// A vertex shader passes its input struct and a texture.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
Texture2D red : register(t0);
SamplerState linear_filter : register(s1);
struct Vertex { float4 position : POSITION; float2 uv : TEXCOORD; };
struct Heights { Texture2D map; SamplerState filter; };
float4 displace(Vertex v, Heights h) { return v.position + h.map.SampleLevel(h.filter, v.uv, 0).y; }
float4 main(Vertex v) : SV_Position {
    Heights h = { red, linear_filter };
    return displace(v, h);
}
