// A comparison sampler travels in a struct.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
Texture2D<float> depth : register(t0);
SamplerComparisonState compare : register(s1);
struct Shadow { Texture2D<float> map; SamplerComparisonState compare; };
float lit(Shadow s, float3 at) { return s.map.SampleCmpLevelZero(s.compare, at.xy, at.z); }
float4 main(float3 at : TEXCOORD) : SV_Target {
    Shadow s;
    s.map = depth;
    s.compare = compare;
    return lit(s, at);
}
