// The wrapper is inlined into a continue construct, where no path may end in OpUnreachable.
// flags: -O
// CHECK: OpSwitch %int_0 [[wrapped]] 1 [[wrapped]] $
// ABSENT: OpUnreachable
// WORDS 0:1: 0 2 14 14 0 14 14 0 1
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void fill() {
    for (uint i = 0; i < min(src[7], 8); i++) {
        uint value = 1;
        switch (src[i] & 3) {
        case 0: continue;
        default:
            if (i == 1) break;
            value = src[7];
        }
        dst[i] += value;
    }
}
void main() {
    for (uint j = 0; j < min(src[2], 8); fill(), j++)
        if (src[j] == 1) dst[8] += 1;
}
