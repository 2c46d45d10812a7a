// Only an optimistic analysis sees that the loop never sets the flag.
// flags: -O
// ABSENT: OpStore _ %uint_9
// WORDS 0:1: 0 1 2
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint mode = 1;
    for (uint i = 0; i < src[3]; i++) { if (mode != 1) { mode = i; dst[8] = 9; } dst[i] = i * mode; }
}
