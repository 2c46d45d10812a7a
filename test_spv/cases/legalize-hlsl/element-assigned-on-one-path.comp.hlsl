// An element that only one path assigns is as uniform as its index was.
// input: invalid
// flags: --legalize-hlsl
// ABSENT: NonUniform
// WORDS 0:1: 1 0 1
StructuredBuffer<uint> src : register(t0);
RWStructuredBuffer<uint> dst : register(u1);
Texture2D maps[3] : register(t3);
[numthreads(1, 1, 1)]
void main() {
    Texture2D t;
    bool is_lit = src[1] > 0;
    if (is_lit) t = maps[src[2]];
    dst[2] = 1;
    if (is_lit) {
        dst[0] = all(t.Load(int3(0, 0, 0)) == maps[2].Load(int3(0, 0, 0))) ? 1 : 0;
        dst[1] = all(t.Load(int3(0, 0, 0)) == maps[0].Load(int3(0, 0, 0))) ? 1 : 0;
    }
}
