// One pass of a radix sort within a block: a prefix sum of four packed counters ranks the keys by
// a two-bit digit.
#include "include/common.hlsli"

#define GROUP_SIZE 32
#define KEYS_PER_THREAD 4
#define BLOCK_KEYS (GROUP_SIZE * KEYS_PER_THREAD)
#define DIGIT_BITS 2
#define DIGITS (1 << DIGIT_BITS)

[[vk::binding(0, 1)]] ByteAddressBuffer Keys;
[[vk::binding(1, 1)]] RWByteAddressBuffer SortedKeys;
[[vk::binding(2, 1)]] RWStructuredBuffer<uint4> Histograms;
[[vk::binding(3, 1)]] cbuffer SortConstants { uint PassIndex; };

groupshared uint Partial[2][GROUP_SIZE];

struct ScanResult {
    uint before;
    uint total;
};

uint Digit(uint key) { return Bits(key, PassIndex % 16 * DIGIT_BITS, DIGIT_BITS); }

// Each digit counts in its own byte of a word.
uint OneInCounter(uint digit) { return 1u << (digit * 8); }
uint Counter(uint counters, uint digit) { return Bits(counters, digit * 8, 8); }

uint4 UnpackCounters(uint counters)
{
    uint4 counts;
    [unroll] for (uint digit = 0; digit < DIGITS; digit++)
        counts[digit] = Counter(counters, digit);
    return counts;
}

uint4 ExclusiveSum(uint4 v)
{
    return uint4(0, v.x, v.x + v.y, v.x + v.y + v.z);
}

uint KeyAddress(uint block, uint slot) { return (block * BLOCK_KEYS + slot) * 4; }

ScanResult GroupScan(uint value, uint thread)
{
    uint source = 0;
    Partial[source][thread] = value;
    GroupMemoryBarrierWithGroupSync();

    [unroll] for (uint reach = 1; reach < GROUP_SIZE; reach <<= 1) {
        uint sum = Partial[source][thread];
        if (thread >= reach)
            sum += Partial[source][thread - reach];
        source = 1 - source;
        Partial[source][thread] = sum;
        GroupMemoryBarrierWithGroupSync();
    }

    ScanResult result;
    result.before = Partial[source][thread] - value;
    result.total = Partial[source][GROUP_SIZE - 1];
    return result;
}

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex)
{
    uint4 keys = Keys.Load4(KeyAddress(group.x, thread * KEYS_PER_THREAD));

    uint ranks[KEYS_PER_THREAD];
    uint counters = 0;
    [unroll] for (uint i = 0; i < KEYS_PER_THREAD; i++) {
        ranks[i] = Counter(counters, Digit(keys[i]));
        counters += OneInCounter(Digit(keys[i]));
    }

    ScanResult scan = GroupScan(counters, thread);
    uint4 histogram = UnpackCounters(scan.total);
    uint4 starts = ExclusiveSum(histogram) + UnpackCounters(scan.before);

    [unroll] for (uint k = 0; k < KEYS_PER_THREAD; k++)
        SortedKeys.Store(KeyAddress(group.x, starts[Digit(keys[k])] + ranks[k]), keys[k]);
    if (thread == 0)
        Histograms[group.x] = histogram;
}
