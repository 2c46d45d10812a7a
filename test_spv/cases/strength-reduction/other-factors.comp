// Zero, other numbers, a negative power and a specialization constant are no shifts.
// flags: --strength-reduction
// UNCHANGED
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(constant_id = 0) const uint factor = 4;
void main() { dst[0] = dst[1] * 6 + dst[2] * 0 + dst[3] * factor + int(dst[4]) * -4; }
