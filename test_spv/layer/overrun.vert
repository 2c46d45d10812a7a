// Writes past the end of its array, unless --graphics-robust-access has clamped the index.
#version 460
layout(set = 0, binding = 0) buffer Data { uint index; uint array[4]; uint beyond[8]; };
void main() { array[index] = 7; }
