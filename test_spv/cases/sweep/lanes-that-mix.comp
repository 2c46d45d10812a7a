// One lane of these results needs the other lanes of their operands.
// flags: -O
// flags: --ssa-rewrite --vector-dce
// WORDS 0:1: 0.6 -4.0 7.0 4.0
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
void main() {
    dst[0] = normalize(vec2(src[3], src[4])).x;
    dst[1] = cross(vec3(src[1], src[2], src[3]), vec3(src[5], src[6], src[7])).x;
    dst[2] = (mat2(1, 2, 3, 4) * vec2(src[1], src[2])).x;
    vec2 v = vec2(src[8], src[4]);
    for (uint i = 0; i < src[3]; i++) v = v.yx;
    dst[3] = v.x;
}
