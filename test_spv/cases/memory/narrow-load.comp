// One member of a loaded struct is used. It is read where the struct was, before the store.
// flags: -O
// ABSENT: OpLoad %{{Big.*}}
// WORDS 0:1: 17
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
struct Big { uint head; uint tail[30]; };
layout(set = 0, binding = 0) buffer Src { Big big; };
void main() { Big copy = big; big.tail[16] = 0; dst[0] = copy.tail[16]; }
