// A computed value cannot be interpolated.
// input: invalid
// flags: --legalize-hlsl
// REFUSED: 'color'
// REFUSED: only an unmodified input
float4 main(float4 color : COLOR) : SV_Target { return EvaluateAttributeAtCentroid(color * 2); }
