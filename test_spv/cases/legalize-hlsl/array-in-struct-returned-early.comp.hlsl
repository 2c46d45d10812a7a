// Two returns give structs that differ in a number, and hold the same array of textures.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
// WORDS 0:1: 7 1
StructuredBuffer<uint> src : register(t0);
RWStructuredBuffer<uint> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
struct Material { Texture2D layers[2]; uint id; };
Material make() {
    Material m;
    m.layers[0] = red;
    m.layers[1] = blue;
    m.id = 7;
    if (src[1] > 0) return m;
    m.id = 8;
    return m;
}
[numthreads(1, 1, 1)]
void main() {
    Material m = make();
    dst[0] = m.id;
    dst[1] = all(m.layers[1].Load(int3(0, 0, 0)) == blue.Load(int3(0, 0, 0))) ? 1 : 0;
}
