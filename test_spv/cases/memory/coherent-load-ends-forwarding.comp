// A coherent flag may announce new data, so the data is read again after it.
// flags: -O
// COUNT-3: OpLoad
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 3) coherent buffer Signal { uint ready; };
void main() { uint old = src[1]; if (ready != 0) dst[0] = src[1] - old; }
