// As ifs, these cases would become selects, which the hint forbids.
// flags: -O
// COUNT-1: OpSwitch
// ABSENT: OpSelect
// WORDS 0:1: 7 21 9
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 3) in;
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
uint pick(uint k, uint x) {
    [[dont_flatten]] switch (k) {
    case 0: return x;
    case 1: return x * 3;
    }
    return x + 2;
}
void main() { dst[gl_LocalInvocationIndex] = pick(gl_LocalInvocationIndex, src[7]); }
