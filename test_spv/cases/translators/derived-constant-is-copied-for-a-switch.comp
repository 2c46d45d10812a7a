// SPIRV-Cross throws if a switch's selector is an OpSpecConstantOp.
// flags: -O
// CHECK: [[derived]] = OpSpecConstantOp
// CHECK: [[copy]] = OpCopyObject %int [[derived]]
// CHECK: OpSwitch [[copy]]
// WORDS 0:1: 0 7 0
#version 450
layout(constant_id = 0) const int MODE = 1;
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void run(int mode) {
    switch (mode) {
    case 0: dst[0] = 5; break;
    case 2: dst[1] = 7; break;
    default: dst[2] = 9;
    }
}
void main() { run(MODE + 1); }
