// glslang gives EvaluateAttribute* a value. Once that is seen to be an input's, it gets the pointer.
// input: invalid
// flags: --inline-entry-points-exhaustive --eliminate-dead-functions --ssa-rewrite --interpolate-fixup
// HAS: InterpolateAtSample %color
// HAS: OpAccessChain %_ptr_Input_float %uv
float4 main(float4 color : COLOR, float2 uv : TEXCOORD) : SV_Target {
    return EvaluateAttributeAtSample(color, 0) + EvaluateAttributeAtCentroid(uv.y);
}
