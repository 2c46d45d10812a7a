// Only the call that has a constant is smaller inlined; the others share the function.
// flags: -Os
// COUNT-3: OpFunctionCall
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint node(uint op, uint x) {
    if (op == 0) return x * 3;
    for (uint i = 0; i < x % 4; i++) dst[i + 8] += x * (op >> 3) ^ src[i];
    return x * x - src[op % 8];
}
void main() {
    dst[0] = node(0, src[3]);
    dst[1] = node(src[1], src[5]);
    dst[2] = node(src[2], src[6]);
    dst[3] = node(src[0], src[7]);
}
