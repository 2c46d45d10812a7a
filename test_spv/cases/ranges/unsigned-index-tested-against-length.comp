// min(i, n - 1) is i under an unsigned i < n. Under a signed test, i may be negative.
// flags: -O
// COUNT-1: UMin
// CHECK: OpSLessThan
// CHECK: UMin
// BUFFER 0:2: 5 -1 8 0
// WORDS 0:1: 5 7
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[2]; };
layout(set = 0, binding = 2) uniform U { uvec4 u; };
void main() {
    uint i = u.x, j = u.y, n = u.z & 255;
    if (i < n) dst[0] = src[min(i, n - 1)];
    if (int(j) < int(n) && n > 0) dst[1] = src[min(j, n - 1)];
}
