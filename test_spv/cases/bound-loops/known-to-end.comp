// Each of these loops ends whatever the buffer holds, with its counter in a variable or in a phi.
// flags: --bound-loops
// UNCHANGED
// flags: --ssa-rewrite --bound-loops
// SAME-AS: --ssa-rewrite
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
int twice(int x) { return 2 * x; }
void main() {
    int sum = 0;
    for (int i = 0; i < (src[0] & 7); i++)
        for (int j = i; j >= 0; j--)
            sum += j;
    for (uint i = 0u; i <= 12u; i += 4u) {
        if (i == uint(src[1]))
            continue;
        sum++;
    }
    for (int i = 0; i < 5 && twice(i) != src[2]; i++)
        sum++;
    for (uint s = uint(src[3]); s > 0u; s >>= 1)
        sum++;
    int k = 0;
    do { sum += 3; } while (++k < 4);
    while (true) {
        if (k >= 9)
            break;
        k++;
    }
    for (; k != 20; k++)
        sum++;
    do { sum++; } while (false);
    dst[0] = sum;
}
