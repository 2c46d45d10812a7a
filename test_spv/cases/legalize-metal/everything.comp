// Valid output with no Private variable and no OpArrayLength; sizes are reported as needed. o[0] =
// word 4 of 0:1 + 10 + size of 0:0 / 4.
// flags: --legalize-metal
// ABSENT: Private
// ABSENT: OpArrayLength
// REPORT: "needs_storage_buffer_sizes": true
// BUFFER 0:0: 0*6
// BUFFER 0:1: 0 1 2 3 4 5 6 7
// BUFFER 0:30: 24 0 0 0
// WORDS 0:0: 20
#version 450
layout(local_size_x = 4) in;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
layout(set = 0, binding = 1, std140) uniform U { uint bias[2]; };
const uint weights[4] = uint[](1u, 2u, 3u, 4u);
shared uint sum;
uint mine;
void add() { atomicAdd(sum, mine); }
void main() {
    mine = weights[gl_LocalInvocationID.x];
    add();
    barrier();
    if (gl_LocalInvocationID.x == 0u) o[0] = bias[1] + sum + uint(o.length());
}
