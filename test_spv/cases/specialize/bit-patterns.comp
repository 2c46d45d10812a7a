// `bits=` gives the pattern of a constant of any type, an infinity included.
// flags: --specialize=0:bits=0x7F800000,1:bits=4294967295,2:bits=2
// DIFFERS: the constants change
// WORDS 0:1: 0x7F800000 -1 1
// flags: --specialize=0:bits=0x100000000
// REFUSED: SpecId 0 takes
// flags: --specialize=1:bits=-1
// REFUSED: SpecId 1 takes
#version 450
layout(constant_id = 0) const float real = 0;
layout(constant_id = 1) const int whole = 0;
layout(constant_id = 2) const bool truth = false;
layout(set = 0, binding = 1) buffer Dst { float a; int b; uint c; };
void main() { a = real; b = whole; c = truth ? 1 : 0; }
