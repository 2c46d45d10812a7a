// A raw buffer is passed, and updated atomically.
// input: invalid
// flags: --legalize-hlsl
// WORDS 0:1: 2 12
// PEER: --legalize-hlsl
RWByteAddressBuffer raw : register(u0);
RWStructuredBuffer<uint> dst : register(u1);
uint bump(RWByteAddressBuffer raw, uint at) {
    uint before;
    raw.InterlockedAdd(at, 10u, before);
    return before;
}
[numthreads(1, 1, 1)]
void main() { dst[0] = bump(raw, 8); dst[1] = raw.Load(8); }
