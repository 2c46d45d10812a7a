// The workgroup's size bounds an invocation's ids, so only the clamp of y + 1 stays.
// flags: --graphics-robust-access -O
// COUNT-1: SClamp
// WORDS 0:1: 0 1 2 3 4 5 6 7
#version 450
layout(local_size_x = 4, local_size_y = 2) in;
layout(set = 0, binding = 1) buffer Dst { uint dst[8], spare[2]; };
shared uint tile[2][4];
void main() {
    uvec3 id = gl_LocalInvocationID;
    tile[id.y][id.x] = gl_LocalInvocationIndex;
    barrier();
    dst[gl_LocalInvocationIndex] = tile[id.y][3 - id.x] ^ 3;
    if (gl_LocalInvocationIndex == 0) spare[id.y + 1] = 1;
}
