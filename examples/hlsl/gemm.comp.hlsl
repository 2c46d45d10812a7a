// A tiled matrix product with 8-bit weights: each thread makes a 4x4 block of the output, and the
// weights are dequantized on their way into shared memory.
#include "include/common.hlsli"

#define THREADS 4
#define TILE (THREADS * 4)
#define ROWS 16
#define COLUMNS 16
#define DEPTH 48

struct Quantization {
    float scale;
    float zeroPoint;
};

[[vk::binding(0, 1)]] StructuredBuffer<float4> Activations;
[[vk::binding(1, 1)]] ByteAddressBuffer Weights;
[[vk::binding(2, 1)]] StructuredBuffer<Quantization> RowQuantization;
[[vk::binding(3, 1)]] StructuredBuffer<float4> Bias;
[[vk::binding(4, 1)]] RWStructuredBuffer<float4> Output;

groupshared float4 ActivationTile[TILE][THREADS];
groupshared float4 WeightTile[TILE][THREADS];

uint QuadIndex(uint row, uint quad, uint width) { return row * (width / 4) + quad; }

float4 Dequantize(uint word, Quantization q)
{
    float4 values;
    values.x = (Bits(word, 0, 8) - q.zeroPoint) * q.scale;
    values.y = (Bits(word, 8, 8) - q.zeroPoint) * q.scale;
    values.z = (Bits(word, 16, 8) - q.zeroPoint) * q.scale;
    values.w = (Bits(word, 24, 8) - q.zeroPoint) * q.scale;
    return values;
}

float Activate(float x) { return x * saturate(x / 6 + 0.5); }

float4 Activate(float4 v)
{
    return float4(Activate(v.x), Activate(v.y), Activate(v.z), Activate(v.w));
}

void LoadTiles(uint2 block, uint2 local, uint step)
{
    [unroll] for (uint i = 0; i < 4; i++) {
        uint row = local.y * 4 + i;
        ActivationTile[row][local.x] = Activations[QuadIndex(block.y * 4 + i, step * THREADS + local.x, DEPTH)];
        uint word = Weights.Load(QuadIndex(step * TILE + row, block.x, COLUMNS) * 4);
        WeightTile[row][local.x] = Dequantize(word, RowQuantization[step * TILE + row]);
    }
}

void MultiplyTiles(inout float4x4 sums, uint2 local)
{
    for (uint quad = 0; quad < THREADS; quad++) {
        float4x4 weights;
        [unroll] for (uint k = 0; k < 4; k++)
            weights[k] = WeightTile[quad * 4 + k][local.x];
        [unroll] for (uint i = 0; i < 4; i++)
            sums[i] += mul(ActivationTile[local.y * 4 + i][quad], weights);
    }
}

[numthreads(THREADS, THREADS, 1)]
void main(uint3 block : SV_DispatchThreadID, uint3 local : SV_GroupThreadID)
{
    float4 zero = 0; // glslang can compile (float4x4)0 to NaNs.
    float4x4 sums = float4x4(zero, zero, zero, zero);
    [loop] for (uint step = 0; step < DivideRoundingUp(DEPTH, TILE); step++) {
        LoadTiles(block.xy, local.xy, step);
        GroupMemoryBarrierWithGroupSync();
        MultiplyTiles(sums, local.xy);
        GroupMemoryBarrierWithGroupSync();
    }

    if (any(block.xy * 4 >= uint2(COLUMNS, ROWS)))
        return;
    [unroll] for (uint i = 0; i < 4; i++)
        Output[QuadIndex(block.y * 4 + i, block.x, COLUMNS)] = Activate(sums[i] + Bias[block.x]);
}
