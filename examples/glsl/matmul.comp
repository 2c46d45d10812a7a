// C = activation(alpha * A * B + bias), in tiles of shared memory with a block of C in registers.
#version 450
#extension GL_EXT_control_flow_attributes : require

const uint TILE = 16u;
const uint BLOCK = 2u;

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const uint M = 16u;
layout(constant_id = 1) const uint N = 16u;
layout(constant_id = 2) const uint K = 32u;
layout(constant_id = 3) const bool TRANSPOSE_B = false;
layout(constant_id = 4) const bool RELU = true;

layout(push_constant) uniform Settings { float alpha; } settings;
layout(set = 0, binding = 0, std430) readonly buffer MatrixA { float a[]; };
layout(set = 0, binding = 1, std430) writeonly buffer MatrixC { float c[]; };
layout(set = 0, binding = 2, std430) readonly buffer MatrixB { float b[]; };
layout(set = 0, binding = 3, std430) readonly buffer Bias { float bias[]; };

shared float tileA[TILE][TILE + 1u];
shared float tileB[TILE][TILE + 1u];

struct View {
    uvec2 size;
    uvec2 stride;
};

View makeView(uint rows, uint columns, bool transposed)
{
    View view;
    view.size = uvec2(rows, columns);
    view.stride = transposed ? uvec2(1u, rows) : uvec2(columns, 1u);
    return view;
}

bool contains(View view, uvec2 at) { return at.x < view.size.x && at.y < view.size.y; }
uint address(View view, uvec2 at) { return at.x * view.stride.x + at.y * view.stride.y; }

float loadA(uvec2 at)
{
    View view = makeView(M, K, false);
    return contains(view, at) ? a[address(view, at)] : 0.0;
}

float loadB(uvec2 at)
{
    View view = makeView(K, N, TRANSPOSE_B);
    return contains(view, at) ? b[address(view, at)] : 0.0;
}

void storeC(uvec2 at, float sum)
{
    View view = makeView(M, N, false);
    if (!contains(view, at))
        return;
    float value = settings.alpha * sum + bias[at.y];
    c[address(view, at)] = RELU ? max(value, 0.0) : value;
}

void loadTiles(uvec2 origin, uvec2 corner, uint depth)
{
    [[unroll]] for (uint i = 0u; i < BLOCK; ++i) {
        [[unroll]] for (uint j = 0u; j < BLOCK; ++j) {
            uvec2 local = corner + uvec2(i, j);
            tileA[local.x][local.y] = loadA(uvec2(origin.x, depth) + local);
            tileB[local.x][local.y] = loadB(uvec2(depth, origin.y) + local);
        }
    }
}

void accumulate(inout float sums[BLOCK][BLOCK], uvec2 corner)
{
    for (uint k = 0u; k < TILE; ++k) {
        float column[BLOCK], row[BLOCK];
        [[unroll]] for (uint i = 0u; i < BLOCK; ++i) {
            column[i] = tileA[corner.x + i][k];
            row[i] = tileB[k][corner.y + i];
        }
        [[unroll]] for (uint i = 0u; i < BLOCK; ++i) {
            [[unroll]] for (uint j = 0u; j < BLOCK; ++j)
                sums[i][j] += column[i] * row[j];
        }
    }
}

void main()
{
    uvec2 origin = gl_WorkGroupID.yx * TILE;
    uvec2 corner = gl_LocalInvocationID.yx * BLOCK;

    float sums[BLOCK][BLOCK];
    [[unroll]] for (uint i = 0u; i < BLOCK * BLOCK; ++i)
        sums[i / BLOCK][i % BLOCK] = 0.0;

    for (uint depth = 0u; depth < K; depth += TILE) {
        loadTiles(origin, corner, depth);
        barrier();
        accumulate(sums, corner);
        barrier();
    }

    [[unroll]] for (uint i = 0u; i < BLOCK; ++i) {
        [[unroll]] for (uint j = 0u; j < BLOCK; ++j)
            storeC(origin + corner + uvec2(i, j), sums[i][j]);
    }
}
