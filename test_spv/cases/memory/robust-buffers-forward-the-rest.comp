// --robust-buffers still merges loads of a buffer, drops an overwritten store to one, and forwards
// a store to other memory.
// flags: -O --robust-buffers
// COUNT-1: OpLoad
// ABSENT: OpStore _ %uint_1
// WORDS 0:1: 6
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint word; } dst;
shared uint sum;
void main() {
    sum = src[3] + src[3];
    dst.word = 1;
    dst.word = sum;
}
