// A shift by 32 or more is poison. A select hides that, and OpLogicalAnd would branch on it.
// flags: -O
// HAS: OpSelect %bool
// ABSENT: OpLogical{{And|Or}}
// WORDS 0:1: 0 1 1 0
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
bool has_bit(uint mask, uint n) { return n < 32 && ((mask >> n) & 1) != 0; }
bool lacks_bit(uint mask, uint n) { return n >= 32 || ((mask >> n) & 1) == 0; }
void main()
{
    if (has_bit(src[6], src[33])) dst[0] = 1;
    if (has_bit(src[6], src[1])) dst[1] = 1;
    if (lacks_bit(src[7], src[34])) dst[2] = 1;
    if (lacks_bit(src[7], src[2])) dst[3] = 1;
}
