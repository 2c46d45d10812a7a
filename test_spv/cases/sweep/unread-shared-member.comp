// Nothing reads one member, so its store goes. The other is read by an atomic.
// flags: -O
// ABSENT: OpStore _ %uint_9
// WORDS 0:1: 5
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
struct Cell { uint unread; uint count; };
shared Cell cell;
void main() { cell.unread = 9; cell.count = 5; barrier(); dst[0] = atomicAdd(cell.count, 1); }
