// The bound is far beyond any loop that ends: this one takes 111 trips, on the way from 27 to 1.
// flags: --bound-loops
// flags: --bound-loops -O
// DIFFERS: it never ends for 0
// HAS: %uint_4294967295
// WORDS 0:1: 111
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    int trips = 0;
    for (int n = src[27]; n != 1; trips++)
        n = (n & 1) == 0 ? n / 2 : 3 * n + 1;
    dst[0] = trips;
}
