// The only return is inside the switch, so its value needs no phi to reach the caller. Sending that
// break through the switch's merge block would lose the value.
// flags: -O
// CHECK: OpSelectionMerge
// CHECK-NOT: OpPhi %bool
// WORDS 0:1: 20 21 22 23
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(local_size_x = 4) in;
uint pick(uint k) {
    switch (src[k] == 0xbeef ? 1 : 0) {
    case 1: dst[8] = 1; break;
    default:
        uint value = src[20 + k];
        if (value != 0xdead) return value;
    }
    for (;;) dst[9]++;
}
void main() { dst[gl_LocalInvocationIndex] = pick(gl_LocalInvocationIndex); }
