// An offset that becomes constant turns into ConstOffset, without which Vulkan rejects the sample,
// and a zero offset goes.
// input: invalid, for its Offset operands
// flags: --legalize-hlsl
// CHECK: OpImageSampleExplicitLod ... Lod|ConstOffset %float_2 _ $
// CHECK: OpImageSampleImplicitLod %v4float _ _ $
[[vk::binding(0)]] Texture2D Color;
[[vk::binding(1)]] SamplerState Linear;
float4 main(float2 uv : TEXCOORD0) : SV_Target0
{
    int2 step = int2(1, -2);
    return Color.SampleLevel(Linear, uv, 2, step) + Color.Sample(Linear, uv, step - step);
}
