// A load of the whole must not give what the first store brought: `twice` is stored again, `indexed`
// has an element written that only the run tells, and `lent` is written by a callee.
// flags: -O
// flags: --scalar-replacement --ssa-rewrite
// WORDS 0:1: 4 3 9 3 8 3
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
#define EIGHT(x) x, x, x, x, x, x, x, x
#define FILLED(x) uint[32](EIGHT(x), EIGHT(x), EIGHT(x), EIGHT(x))
void set(out uint all[32]) { all = FILLED(src[3]); all[1] = 8u; }
void main() {
    uint twice[32] = FILLED(src[3]), indexed[32] = FILLED(src[3]), lent[32] = FILLED(src[2]);
    if (src[1] == 1u)
        twice = FILLED(src[4]);
    twice[1] = 3u;
    indexed[src[1]] = 9u;
    set(lent);
    uint a[32] = twice, b[32] = indexed, c[32] = lent;
    dst[0] = a[0]; dst[1] = a[1]; dst[2] = b[1]; dst[3] = b[2]; dst[4] = c[1]; dst[5] = c[2];
}
