// Each clamp stays: the counter may wrap, its test is not made on every trip, it is read after the
// last step, or its step may be negative.
// flags: -O
// COUNT-4: SClamp
// WORDS 0:1: 2 42 7 0
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    int trips = 0, top = 0x7ffffffe + src[1];
    for (int i = 1; i <= top; i += 0x40000000) {
        dst[0] += min(clamp(i, 0, 0x7fffffff), 1);
        if (++trips == 3) break;
    }
    for (int i = 0;; i++) {
        if (src[1] == 0) { dst[8] = 1; if (i >= 7) break; }
        dst[1] += clamp(i, 0, 7);
        if (++trips == 13) break;
    }
    int k = 0;
    for (; k < 8; k++) dst[9] += k;
    dst[2] = clamp(k, 0, 7);
    int step = -src[1];
    for (int i = 0; i < 8; i += step) {
        dst[3] += clamp(i, 0, 7);
        if (++trips > 16) break;
    }
}
