// From SPIR-V 1.4, ?: selects whole structs. These two share their texture.
// env: vulkan1.2
// input: invalid
// older-tools: glslang writes BufferBlock in SPIR-V 1.5
// flags: --legalize-hlsl
// WORDS 0:1: 8 1
StructuredBuffer<uint> src : register(t0);
RWStructuredBuffer<uint> dst : register(u1);
Texture2D red : register(t3);
struct Material { Texture2D map; uint id; };
[numthreads(1, 1, 1)]
void main() {
    Material dry = {red, 7};
    Material wet = {red, 8};
    Material m = src[1] > 0 ? wet : dry;
    dst[0] = m.id;
    dst[1] = all(m.map.Load(int3(0, 0, 0)) == red.Load(int3(0, 0, 0))) ? 1 : 0;
}
