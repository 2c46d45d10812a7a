// -Os copies a body only when that is smaller than calling it.
// flags: -Os
// COUNT-3: OpFunctionCall
// COUNT-2: OpFunction
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint tiny(uint x) { return x + 1; }
uint large(uint x) {
    for (uint i = 0; i < x % 4; i++) dst[i + 8] += x * (x >> 3) ^ src[i];
    return x * x - src[x % 8];
}
void main() { dst[0] = tiny(large(src[1])); dst[1] = tiny(large(src[2])); dst[2] = large(src[3]); }
