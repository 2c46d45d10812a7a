// Constants and ranges show that none of these can be undefined.
// flags: --define-arithmetic
// UNCHANGED
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    dst[0] = src[0] / 3u + src[1] % (src[2] | 1u) + src[3] / max(src[4], 1u);
    dst[1] = (src[0] << 31) + (src[1] >> (src[2] & 31u));
    dst[2] = uint(int(src[0]) / 7 + int(src[1] & 255u) % 5);
    dst[3] = bitfieldExtract(src[0], 24, 8) + bitfieldExtract(src[1], int(src[2] & 15u), 16);
    dst[4] = clamp(src[0], 2u, 9u);
}
