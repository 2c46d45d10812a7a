// Only the default has breaks, so the switch is wrapped. Without a case, SPIRV-Cross would write
// that wrapper as a do-while, and the continue would go on to the last store.
// flags: -O
// CHECK: OpSwitch %int_0 _ 1 [[dead]]
// CHECK: [[dead]] = OpLabel
// CHECK-NEXT: OpUnreachable
// WORDS 0:1: 0 1 7 7 0 7 7 0
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() {
    for (uint i = 0; i < min(src[7], 8); i++) {
        uint value = 1;
        switch (src[i] & 3) {
        case 0: continue;
        default:
            if (i == 1) break;
            value = src[7];
        }
        dst[i] = value;
    }
}
