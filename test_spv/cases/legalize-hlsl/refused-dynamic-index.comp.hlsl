// A local array of textures cannot be indexed at run time.
// input: invalid
// flags: --legalize-hlsl
// REFUSED: 'layers'
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
[numthreads(1, 1, 1)]
void main() {
    Texture2D layers[2];
    layers[0] = red;
    layers[1] = blue;
    dst[0] = layers[(uint)dst[1].x].Load(int3(0, 0, 0));
}
