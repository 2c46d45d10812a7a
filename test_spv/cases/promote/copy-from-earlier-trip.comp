// The copy was made with the last trip's index, so a load cannot use this trip's.
// flags: -O
// WORDS 0:1: 0 4 12
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2) uniform Params { uint rows[3][2]; };
void main() {
    uint row[2];
    for (uint i = 0; i < src[3]; i++) {
        if (i > 0) dst[i] = row[src[1]];
        row = rows[i];
    }
}
