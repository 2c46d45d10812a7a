// A neighbour reads the first store after the barrier, so the second does not make it dead.
// flags: -O
// WORDS 0:1: 11 10
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(local_size_x = 2) in;
shared uint cells[2];
void main() {
    uint me = gl_LocalInvocationIndex;
    cells[me] = 10 + me;
    barrier();
    dst[me] = cells[1 - me];
    barrier();
    cells[me] = 0;
}
