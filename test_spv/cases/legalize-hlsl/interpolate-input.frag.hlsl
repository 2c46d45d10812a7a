// EvaluateAttribute* is given a value; it must point at the input, through a swizzle too.
// input: invalid
// flags: --legalize-hlsl
// HAS: InterpolateAtSample %v_color
// HAS: OpAccessChain %_ptr_Input_float %v_uv
// HAS: InterpolateAtCentroid %v_color
struct Varyings { float4 color : COLOR; float2 uv : TEXCOORD; };
float4 at_sample(float4 value) { return EvaluateAttributeAtSample(value, 0); }
float4 main(Varyings v) : SV_Target {
    return at_sample(v.color) + EvaluateAttributeAtCentroid(v.uv.y) +
           EvaluateAttributeAtCentroid(v.color.zx).xyxy;
}
