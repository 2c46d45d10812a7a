// An exclusive prefix sum of one block per workgroup: a serial scan in each invocation, then a
// work-efficient tree over the invocations' totals in shared memory.
#version 450
#extension GL_EXT_control_flow_attributes : require

const uint GROUP_SIZE = 64u;
const uint ITEMS_PER_THREAD = 4u;
const uint BLOCK_SIZE = GROUP_SIZE * ITEMS_PER_THREAD;
const uint LOG_BANKS = 4u;

layout(local_size_x = 64) in;

layout(set = 0, binding = 0, std430) readonly buffer Source { uint source[]; };
layout(set = 0, binding = 1, std430) writeonly buffer Result { uint result[]; };
layout(set = 0, binding = 2, std430) writeonly buffer Totals { uint blockTotals[]; };

shared uint tree[GROUP_SIZE + (GROUP_SIZE >> LOG_BANKS)];

struct Items {
    uint values[ITEMS_PER_THREAD];
    uint total;
};

// Padding keeps the strided accesses of one level in different banks.
uint padded(uint index) { return index + (index >> LOG_BANKS); }

uint itemIndex(uint item)
{
    return gl_WorkGroupID.x * BLOCK_SIZE + gl_LocalInvocationID.x * ITEMS_PER_THREAD + item;
}

uint loadOrZero(uint index)
{
    return index < uint(source.length()) ? source[index] : 0u;
}

void synchronize()
{
    memoryBarrierShared();
    barrier();
}

Items scanOwnItems()
{
    Items items;
    items.total = 0u;
    [[unroll]] for (uint i = 0u; i < ITEMS_PER_THREAD; ++i) {
        items.values[i] = items.total;
        items.total += loadOrZero(itemIndex(i));
    }
    return items;
}

void children(uint thread, uint stride, out uint left, out uint right)
{
    left = padded(stride * (2u * thread + 1u) - 1u);
    right = padded(stride * (2u * thread + 2u) - 1u);
}

void sweepUp(uint thread)
{
    uint stride = 1u;
    [[unroll]] for (uint pairs = GROUP_SIZE >> 1; pairs > 0u; pairs >>= 1) {
        synchronize();
        if (thread < pairs) {
            uint left, right;
            children(thread, stride, left, right);
            tree[right] += tree[left];
        }
        stride *= 2u;
    }
}

void sweepDown(uint thread)
{
    uint stride = GROUP_SIZE;
    for (uint pairs = 1u; pairs < GROUP_SIZE; pairs *= 2u) {
        stride >>= 1;
        synchronize();
        if (thread < pairs) {
            uint left, right;
            children(thread, stride, left, right);
            uint carried = tree[left];
            tree[left] = tree[right];
            tree[right] += carried;
        }
    }
}

uint scanGroup(uint value)
{
    uint thread = gl_LocalInvocationID.x;
    tree[padded(thread)] = value;
    sweepUp(thread);
    if (thread == 0u) {
        uint root = padded(GROUP_SIZE - 1u);
        blockTotals[gl_WorkGroupID.x] = tree[root];
        tree[root] = 0u;
    }
    sweepDown(thread);
    synchronize();
    return tree[padded(thread)];
}

void main()
{
    Items items = scanOwnItems();
    uint before = scanGroup(items.total);
    [[unroll]] for (uint i = 0u; i < ITEMS_PER_THREAD; ++i) {
        if (itemIndex(i) < uint(result.length()))
            result[itemIndex(i)] = before + items.values[i];
    }
}
