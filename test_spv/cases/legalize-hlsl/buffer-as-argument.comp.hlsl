// Structured buffers are passed down two calls.
// input: invalid
// flags: --legalize-hlsl
// WORDS 0:1: 7
// PEER: --legalize-hlsl
RWStructuredBuffer<uint> src : register(u0);
RWStructuredBuffer<uint> dst : register(u1);
void put(RWStructuredBuffer<uint> to, uint i, uint value) { to[i] = value; }
void copy(RWStructuredBuffer<uint> to, RWStructuredBuffer<uint> from) { put(to, 0, from[3] + 4); }
[numthreads(1, 1, 1)]
void main() { copy(dst, src); }
