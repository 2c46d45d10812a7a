// Returns nested in a switch inside a loop must stay structured when inlined. For k = 0..7, dst[k]
// is 10 + n or 20 + n for the first n in 0..2 where (src[k] + n) & 7 is 3 or 6, else 99. A
// default-only OpSwitch wrapper should be avoidable for old drivers.
// flags: -O
// ABSENT: OpFunctionCall
// ABSENT: OpSwitch _ _ $
// WORDS 0:1: 99 12 11 10 22 21 20 99
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
uint classify(uint v) {
    for (uint n = 0u; n < 3u; ++n) {
        switch ((v + n) & 7u) {
        case 3u: return 10u + n;
        case 5u: continue;
        case 6u: return 20u + n;
        default: break;
        }
    }
    return 99u;
}
void main() { for (uint k = 0u; k < 8u; ++k) dst[k] = classify(src[k]); }
