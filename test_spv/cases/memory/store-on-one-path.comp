// A store in one arm hides the earlier value, and does not make the earlier store dead.
// flags: -O
// WORDS 0:1: 2 2 3 3
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    dst[0] = 1;
    if (src[1] == 1) dst[0] = 2;
    dst[1] = dst[0];
    dst[2] = 3;
    if (src[1] == 0) dst[2] = 4;
    dst[3] = dst[2];
}
