// Under a test against the same length, a clamp is at most a max with 0. That goes too where the
// index cannot be negative, as for the two counters.
// flags: --graphics-robust-access -O
// ABSENT: SClamp
// ABSENT: UMin
// COUNT-1: SMax
// WORDS 0:1: 523776 6 7
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[3]; };
layout(set = 0, binding = 2) uniform U { uvec4 a, b; };
layout(constant_id = 0) const int N = 4;
shared uint row[N];
void main() {
    uint sum = 0;
    for (int i = 0; i < src.length(); i++) sum += src[i];
    dst[0] = sum;
    sum = 0;
    for (int i = 0; i < N; i++) row[i] = i;
    for (int i = 0; N > i; i++) sum += row[i];
    dst[1] = sum;
    if (b.w >= uint(src.length())) return;
    dst[2] = src[b.w];
}
