// A method reads the resources of its object.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
struct Blur {
    Texture2D source;
    float4 at(int x) { return source.Load(int3(x, 0, 0)) + source.Load(int3(x, 1, 0)); }
};
[numthreads(1, 1, 1)]
void main() {
    Blur blur;
    blur.source = red;
    dst[0] = blur.at(1);
}
