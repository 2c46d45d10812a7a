// glslang gives float2x1 a vector of one component. The block that holds it is never read, and goes.
// input: invalid
// flags: --legalize-hlsl
// flags: --eliminate-dead-code-aggressive --fix-storage-class
// ABSENT: OpTypeMatrix
// PEER: --legalize-hlsl
// flags: --legalize-hlsl --preserve-bindings
// flags: --strip-debug
// REFUSED: the component count
cbuffer Shared : register(b0) { float2x1 unused_column; };
float4 main(float4 tint : COLOR) : SV_Target { return tint; }
