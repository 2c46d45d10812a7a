// `column` has one member of each element, in order, and is read from there. `shuffled` has not.
// flags: -O
// COUNT-1: OpVariable _ Function
// WORDS 0:1: 9 5
#version 450
struct Pair { uint a, b; };
layout(binding = 2) uniform U { Pair pairs[3]; };
layout(binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint i = pairs[0].b + 1 & 3;
    Pair column[3] = {Pair(0, pairs[0].b), Pair(0, pairs[1].b), Pair(0, pairs[2].b)};
    Pair shuffled[3] = {Pair(0, pairs[0].b), Pair(0, pairs[2].b), Pair(0, pairs[1].b)};
    dst[0] = column[i % 3].b;
    dst[1] = shuffled[i % 3].b;
}
