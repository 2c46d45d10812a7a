// What is read before it is written is zero, in a callee anew on each call.
// flags: --remove-undef
// DIFFERS: the input is undefined
// WORDS 0:1: 0 5 0 0 7 0 0 0
// flags: --remove-undef -O
// flags: -O --remove-undef
// DIFFERS: the input is undefined
// ABSENT: OpUndef
// flags: --remove-undef -O
// DIFFERS: the input is undefined
// WORDS 0:1: 0 5 0 0 7 0 0 0
// flags: --remove-undef --remove-undef
// DIFFERS: the input is undefined
// SAME-AS: --remove-undef
#version 450
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
int global;
int maybe(bool sets) {
    int a[2];
    if (sets)
        a[src[1]] = 7;
    return a[1];
}
void main() {
    int x;
    if (src[0] != 0)
        x = 9;
    dst[0] = x;
    ivec2 v;
    v.x = 5;
    dst[1] = v.x; dst[2] = v.y;
    dst[3] = global;
    for (int i = 0; i < src[4]; i++)
        dst[4 + i] = maybe(i == 0);
}
