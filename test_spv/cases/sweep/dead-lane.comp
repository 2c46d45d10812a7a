// The lane that nothing reads takes its square root and its load with it, through a loop's phi.
// flags: -O
// ABSENT: Sqrt
// WORDS 0:1: 8
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    vec2 v = vec2(src[1], sqrt(float(src[9])));
    for (uint i = 0; i < src[3]; i++) v += v;
    dst[0] = uint(v.x);
}
