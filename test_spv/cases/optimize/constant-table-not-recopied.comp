// A constant table is indexed at three sites inside a loop; it should be materialized once, not
// stored per access. dst[k] = T[s & 7] + T[(s >> 1) & 7] * T[k] with s = src[k], k = 0..7.
// flags: -O
// COUNT-1: OpVariable _ {{Function|Private}}
// COUNT-1: OpStore
// WORDS 0:1: 6 9 20 28 66 78 136 152
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
const uint T[8] = uint[8](2u, 3u, 5u, 7u, 11u, 13u, 17u, 19u);
void main() {
    for (uint k = 0u; k < 8u; ++k) {
        uint s = src[k];
        dst[k] = T[s & 7u] + T[(s >> 1) & 7u] * T[k];
    }
}
