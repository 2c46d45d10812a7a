// The arms are empty once the variable is a phi, which still asks which one ran.
// flags: --ssa-rewrite --eliminate-dead-code-aggressive
// WORDS 0:1: 20 3
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint x = 10, i = 0;
    switch (src[2]) { case 2: x = 20; }
    while (src[i] != 3) i++;
    dst[0] = x; dst[1] = i;
}
