// Phis that carry a full-precision value to a full-precision user stay at 32 bits.
// flags: --ssa-rewrite --convert-relaxed-to-half
// HAS: OpFMul %half
// ABSENT: OpPhi %half
// BUFFER 0:0: 3.0
// BUFFER 0:1: 0.0 4097.0
// WORDS 0:1: 4097.0
#version 450
layout(set = 0, binding = 0) buffer Src { mediump float src[]; };
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
void main()
{
    float x = dst[1];
    for (int i = 0; i < 2; i++) {
        if (src[0] < 0.0)
            x = src[0] * src[0];
    }
    dst[0] = x;
}
