// Each test is of another length or another index, allows the length itself, holds in the other
// arm, or is over before the access. The last two clamps have other limits than the test's.
// flags: -O
// COUNT-7: SClamp
// BUFFER 0:2: 8 9 8 20
// WORDS 0:1: 7 7 7 7 1 7 3 7
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[8]; };
layout(set = 0, binding = 2) uniform U { ivec4 u; };
void main() {
    int i = u.x & 63, j = u.y & 63, n = (u.z & 63) | 8, m = u.w & 63;
    if (i < m) dst[0] = src[clamp(i, 0, n - 1)];
    if (i - 4 < n) dst[1] = src[clamp(j, 0, n - 1)];
    if (i + j - 9 <= n) dst[2] = src[clamp(i + j - 9, 0, n - 1)];
    if (m < n) dst[4] = 2; else dst[3] = src[clamp(m, 0, n - 1)];
    if (j + 1 >= n) dst[4] = 1;
    dst[5] = src[clamp(j + 1, 0, n - 1)];
    if (i - 7 < n) dst[6] = src[clamp(i - 7, 3, n - 1)];
    if (i < n + 1) dst[7] = src[clamp(i, 0, n - 1)];
}
