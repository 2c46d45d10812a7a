// In `chain`, the second loop ends only because the first is never left with a step of 0, which its
// bound makes untrue. In `main`, the second loop needs a range too, but one that still holds.
// flags: --ssa-rewrite --bound-loops
// DIFFERS: some inputs never end
// COUNT-3: OpINotEqual %bool _ %uint_4294967295
// WORDS 0:1: 0 5 0 4
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void chain() {
    uint step = src[3] & 7u;
    while (step == 0u)
        dst[2]++;
    for (uint i = 0u; i < 10u; i += step)
        dst[3]++;
}
void main() {
    while (src[1] == 0u)
        dst[0]++;
    uint last = src[8] & 15u;
    for (uint i = 0u; i <= last; i += 2u)
        dst[1]++;
    chain();
}
