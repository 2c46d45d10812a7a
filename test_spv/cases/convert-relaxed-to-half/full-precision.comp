// Without relaxed arithmetic nothing changes, and the device needs no 16-bit floats.
// flags: --convert-relaxed-to-half
// UNCHANGED
#version 450
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
void main() { dst[0] = dst[1] < 1.0 ? 2.0 : dst[2] * 3.0; }
