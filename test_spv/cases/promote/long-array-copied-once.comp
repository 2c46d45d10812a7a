// A long array that is copied whole is still split if its elements are accessed as often.
// flags: -O
// ABSENT: OpCompositeInsert
// ABSENT: OpVariable _ Function
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
#define FIVE(F, n) F(n) F(n + 1) F(n + 2) F(n + 3) F(n + 4)
#define FORTY(F, n) FIVE(F, n) FIVE(F, n + 5) FIVE(F, n + 10) FIVE(F, n + 15) \
                    FIVE(F, n + 20) FIVE(F, n + 25) FIVE(F, n + 30) FIVE(F, n + 35)
#define ALL(F) FORTY(F, 0) FORTY(F, 40) FORTY(F, 80)
#define FILL(i) a[i] = src[i];
#define ADD(i) b[i] += a[119 - (i)];
#define WRITE(i) dst[i] = b[i];
void main() {
    uint a[120], b[120];
    ALL(FILL)
    b = a;
    ALL(ADD)
    ALL(WRITE)
}
