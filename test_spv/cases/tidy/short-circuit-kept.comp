// The phi stays where the skipped side has work to do, or where its value is needed again.
// flags: -O
// COUNT-3: OpPhi
// WORDS 0:1: 0 2 3 4 1
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    if (src[0] > 0 && src[1] > 0) dst[0] = 1; else dst[1] = 2;
    if (src[2] > 0 || src[3] > 9) dst[2] = 3;
    bool both = src[4] > 0 && src[5] > 0;
    if (both) dst[3] = 4;
    dst[4] = uint(both);
}
