// A value of an illegal type is copied to a local that nothing reads, under debug information.
// compile: -gV
// input: invalid
// flags: --legalize-hlsl
// ABSENT: OpTypeMatrix
// WORDS 0:1: 7
RWStructuredBuffer<uint> dst : register(u1);
cbuffer Shared : register(b2) { float2x1 column; };
[numthreads(1, 1, 1)]
void main() {
    float2x1 copy = column;
    dst[0] = 7;
}
