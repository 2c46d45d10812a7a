// SPIRV-Cross cannot write a case that goes straight to the merge block in ESSL 100, so that case
// keeps a block of its own.
// flags: -O
// flags: -Os
// CHECK: OpSelectionMerge [[merge]]
// CHECK-NEXT: OpSwitch _ _ 0 [[empty]] 1 _
// CHECK: [[empty]] = OpLabel
// CHECK-NEXT: OpBranch [[merge]]
#version 450
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 color;
void main() {
    color = given;
    switch (int(given.w)) {
    case 0: break;
    case 1: color.x = 0.0; break;
    default: color.y = 1.0;
    }
}
