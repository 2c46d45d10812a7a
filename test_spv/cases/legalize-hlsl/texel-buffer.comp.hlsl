// A texel buffer is held in a struct and measured.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<float4> dst : register(u1);
Buffer<float4> entries : register(t3);
struct Table { Buffer<float4> entries; uint base; };
float4 look_up(Table table, uint i) {
    uint size;
    table.entries.GetDimensions(size);
    return table.entries[(table.base + i) % size];
}
[numthreads(1, 1, 1)]
void main() {
    Table table;
    table.entries = entries;
    table.base = 1;
    dst[0] = look_up(table, 1);
}
