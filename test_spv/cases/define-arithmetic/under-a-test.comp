// The shader's own test spares the first division its guard, and says nothing of the second.
// flags: -O --define-arithmetic
// COUNT-1: OpSelect
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    uint y = src[1];
    if (y != 0u)
        dst[0] = src[0] / y;
    dst[1] = src[2] / y;
}
