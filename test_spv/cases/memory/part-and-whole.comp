// A part is taken from a stored whole, but not after that part has been overwritten.
// flags: -O
// WORDS 0:1: 1 9 3 4 3 9 1 9
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uvec4 whole; uint third; uint second; uvec2 copy; };
void main() {
    whole = uvec4(1, 2, 3, 4) * src[1];
    whole.y = 9;
    third = whole.z;
    second = whole.y;
    copy = whole.xy;
}
