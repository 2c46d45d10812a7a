// Loops whose counters give an offset or choose a texture are unrolled unasked. The one around them
// is not.
// input: invalid
// flags: --legalize-hlsl
// COUNT-1: OpLoopMerge
// COUNT-6: {{Lod.ConstOffset}}
// WORDS 0:1: 6 6
RWStructuredBuffer<uint> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
Texture2D layer(int i) { if (i == 1) return red; return blue; }
[numthreads(1, 1, 1)]
void main() {
    for (int row = 0; row < 2; row++)
        for (int y = 1; y < 3; y++)
            for (int x = 0; x < 3; x++) {
                float4 texel = layer(y).Load(int3(0, row, 0), int2(x, y));
                int3 at = int3(x, y + row, 0);
                dst[row] += all(texel == (y == 1 ? red.Load(at) : blue.Load(at))) ? 1 : 0;
            }
}
