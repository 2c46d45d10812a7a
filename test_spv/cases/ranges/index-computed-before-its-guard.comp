// The branch narrows `id` after `left` and `cell` were computed from it, and each lane of `cell` has
// a range of its own. Only left + 2 can leave its array.
// flags: --graphics-robust-access -O
// COUNT-1: SClamp
// CHECK: [[index]] = OpIAdd %uint _ %uint_2
// CHECK: SClamp [[index]]
// WORDS 0:1: 1 2 1 2 1 2 1 2
#version 450
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) buffer Src { uint src[8]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[8], grid[2][16], next[4]; };
void main() {
    uint id = gl_LocalInvocationID.x, left = 2 * id;
    uvec2 cell = uvec2(id, id >> 2) * uvec2(2, 1) + uvec2(1, 0);
    grid[cell.y][cell.x] = id;
    if (id < 4) {
        dst[left] = 1;
        dst[left + 1] = 2;
        if (src[0] == 0)
            next[id] = src[left + 2];
    }
}
