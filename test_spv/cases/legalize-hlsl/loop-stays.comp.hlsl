// A loop that legality does not depend on stays a loop.
// input: invalid
// flags: --legalize-hlsl
// HAS: OpLoopMerge
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
float4 sum(Texture2D t, int count) {
    float4 total = 0;
    [loop] for (int i = 0; i < count; i++) total += t.Load(int3(i & 1, 0, 0));
    return total;
}
[numthreads(1, 1, 1)]
void main() { dst[0] = sum(red, 3); }
