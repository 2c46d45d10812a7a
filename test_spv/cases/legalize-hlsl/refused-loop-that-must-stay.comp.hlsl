// [loop] forbids the unrolling that would make the offset constant.
// input: invalid
// flags: --legalize-hlsl
// REFUSED: offset that is only known at run time
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
[numthreads(1, 1, 1)]
void main() {
    [loop] for (int x = 0; x < 3; x++) dst[0] += red.Load(int3(0, 0, 0), int2(x, 1));
}
