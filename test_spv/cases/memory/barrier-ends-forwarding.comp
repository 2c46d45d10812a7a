// Between two barriers, a neighbour replaces the word that this invocation stored.
// flags: -O
// COUNT-2: OpControlBarrier
// WORDS 0:1: 13 10 11 12
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(local_size_x = 4) in;
shared uint cells[4];
void main() {
    uint me = gl_LocalInvocationIndex;
    cells[me] = 0;
    barrier();
    cells[(me + 1) % 4] = 10 + me;
    barrier();
    dst[me] = cells[me];
}
