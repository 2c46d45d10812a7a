// A struct with a buffer's layout is also groupshared, and passed along with a texture.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Texture2D red : register(t3);
Texture2D blue : register(t4);
SamplerState linear_filter : register(s5);
struct Cell { float4 color; float weights[3]; };
StructuredBuffer<Cell> cells : register(t0);
groupshared Cell cached;
float4 weigh(Cell c, Texture2D t, uint i) { return t.Load(int3(0, 0, 0)) * c.weights[i % 3]; }
[numthreads(1, 1, 1)]
void main() { cached = cells[1]; dst[0] = weigh(cached, red, (uint)dst[1].x); }
