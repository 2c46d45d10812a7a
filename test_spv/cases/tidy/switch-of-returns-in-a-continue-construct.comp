// The first case ends in an if whose merge block nothing reaches. In a continue construct, such a
// block must still lead on to the back edge, also once its switch has become ifs.
// flags: -O
// ABSENT: OpSwitch
// WORDS 0:1: 1 1 0 0 1 0 1 0
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint stride(uint k) {
    switch (k & 3u) {
    case 0: if (src[k] > 2u) { dst[30] = k; return 2u; } else { dst[31] = k; return 1u; }
    case 1: dst[32] = k; return 3u;
    default: dst[33] = k; return 2u;
    }
}
void main() {
    for (uint i = 0; i < 8u; i += stride(i)) dst[i] = 1u;
}
