// These variables are past the allowance for phis that may be dead, so their liveness decides.
// `filled` is written in full before it is read; one lane of `carried` comes from the last trip.
// flags: --ssa-rewrite
// ABSENT: OpVariable _ Function
// ABSENT: OpPhi %v3uint
// HAS: OpPhi %v2uint
// WORDS 0:1: 18 14
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
#define ONE(n) case n: dst[9] += n; break;
#define FOUR(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3)
#define MANY(n) FOUR(n) FOUR(n + 4) FOUR(n + 8) FOUR(n + 12) FOUR(n + 16) FOUR(n + 20)
void main() {
    uvec2 carried = uvec2(0, 5);
    for (uint trip = 0; trip < src[4]; trip++) {
        switch (trip & 1) {
        case 0: {
            uvec3 filled;
            filled.x = trip; filled.y = 3; filled.z = 5;
            dst[0] += filled.x + filled.y + filled.z;
            break;
        }
        case 1:
            carried.x = trip;
            dst[1] += carried.y;
            carried.y = carried.x + 8;
            break;
        MANY(2) MANY(26) MANY(50) MANY(74)
        }
    }
}
