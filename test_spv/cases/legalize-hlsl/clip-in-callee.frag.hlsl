// A callee that samples and discards is called from a loop's increment.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
Texture2D red : register(t0);
SamplerState linear_filter : register(s1);
int step_or_clip(Texture2D t, SamplerState s, float2 uv) {
    clip(t.SampleLevel(s, uv, 0).a - 0.1);
    return 1;
}
float4 main(float2 uv : TEXCOORD) : SV_Target {
    float4 color = 0;
    for (int i = 0; i < 2; i += step_or_clip(red, linear_filter, uv)) color += uv.xyxy;
    return color;
}
