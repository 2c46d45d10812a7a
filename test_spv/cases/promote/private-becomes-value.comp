// Once its users are inlined, a Private variable is a local like any other.
// flags: -O
// ABSENT: OpVariable _ {{Private|Function}}
// WORDS 0:1: 10
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint total = 3;
void add(uint n) { total += n; }
void main() { add(src[2]); add(src[5]); dst[0] = total; }
