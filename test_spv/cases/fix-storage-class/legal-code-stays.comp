// Pointers that are right stay as they are.
// flags: --fix-storage-class
// UNCHANGED
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
shared uint tile[2];
void bump(inout uint x) { x++; }
void main() { tile[1] = 1u; bump(tile[1]); dst[0] = tile[1]; }
