// Each of these is stored whole only once, but the store does not come before every load: `late` is
// loaded first in its block, and `sometimes` is stored under a condition.
// flags: -O
// WORDS 0:1: 1 5 0 2
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
#define EIGHT(x) x, x, x, x, x, x, x, x
#define FILLED(x) uint[32](EIGHT(x), EIGHT(x), EIGHT(x), EIGHT(x))
void main() {
    uint late[32], sometimes[32], a[32], b[32];
    for (uint i = 0; i < src[3]; i++) {
        a = late;
        late = FILLED(i);
        late[1] = 5u;
        if (i == 0u)
            sometimes = FILLED(i);
        sometimes[1] = i;
        b = sometimes;
    }
    dst[0] = a[0]; dst[1] = a[1]; dst[2] = b[0]; dst[3] = b[1];
}
