// Each clamp stays: one limit is missing, the limit is off by one, the other arm is taken, only one
// side of an || or one lane need hold, the arm has ended, or the value is relaxed.
// flags: -O
// COUNT-7: SClamp
// WORDS 0:1: 0 7 7 7 7 7 4
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    int a = -src[1], b = src[8], c = src[9], d = src[10], f = src[12];
    ivec2 e = ivec2(src[11], src[2]) * a * a;
    mediump int g = src[2];
    g *= g;
    if (a < 8) dst[0] = clamp(a, 0, 7);
    if (b >= 0 && b <= 8) dst[1] = clamp(b, 0, 7);
    if (uint(c) < 8u) dst[9] = 1; else dst[2] = clamp(c, 0, 7);
    if (uint(d) < 8u || a < 0) dst[3] = clamp(d, 0, 7);
    if (any(lessThan(uvec2(e), uvec2(8)))) dst[4] = clamp(e.x, 0, 7);
    if (uint(f) < 8u) dst[10] = 1;
    dst[5] = clamp(f, 0, 7);
    if (g >= 0 && g < 8) dst[6] = clamp(g, 0, 7);
}
