// Only 32-bit operations are relaxed, and the exact bits of a cast are not.
// flags: --relax-float-ops
// UNCHANGED
#version 450
layout(set = 0, binding = 1) buffer Dst { double d; uint bits; float x; };
void main() { bits += uint(d * d < d); x = uintBitsToFloat(bits); }
