// A copy that is edited, or filled from two sources, is no longer its source.
// flags: -O
// flags: --copy-propagate-arrays
// WORDS 0:1: 9 2 9 8
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 2) uniform Params { uint first[2]; uint second[2]; };
void main() {
    uint edited[2] = uint[](1, 2), untouched[2] = uint[](1, 2), own[2] = first, either[2] = first;
    uint one = src[1];
    edited[one] = 9;
    own[one] = 9;
    if (one == 1) either = second;
    dst[0] = edited[one]; dst[1] = untouched[one]; dst[2] = own[one]; dst[3] = either[one - 1];
}
