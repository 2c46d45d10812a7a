// phi(x, undef) cannot become x where x does not dominate it.
// flags: -O
// BUFFER 0:0: 0 1 2 3 4 5 6 7
// WORDS 0:1: 7
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint x;
    if (src[1] == 1) x = src[7];
    if (src[2] == 2) dst[0] = x;
}
