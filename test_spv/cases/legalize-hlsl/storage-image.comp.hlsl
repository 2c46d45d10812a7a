// A storage image is passed, written and updated atomically.
// input: invalid
// flags: --legalize-hlsl
// PEER: --legalize-hlsl
RWStructuredBuffer<uint> dst : register(u1);
RWTexture2D<uint> counts : register(u3);
struct Target { RWTexture2D<uint> counts; };
void write(RWTexture2D<uint> image, uint2 at) { image[at] = 5; }
[numthreads(1, 1, 1)]
void main() {
    Target target;
    target.counts = counts;
    write(target.counts, uint2(1, 0));
    RWTexture2D<uint> alias = counts;
    uint before;
    InterlockedAdd(alias[uint2(0, 0)], 2, before);
    dst[0] = before;
}
