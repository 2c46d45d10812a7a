// In ESSL 100, SPIRV-Cross refuses a case of one block that falls into the default. This one has
// several until its if becomes a select, and keeps two.
// flags: -O
// flags: -Os
// CHECK: OpSwitch _ [[default]] 1 [[first]]
// CHECK: [[first]] = OpLabel
// CHECK: OpSelect
// CHECK: OpBranch [[last]]
// CHECK-NEXT: [[last]] = OpLabel
// CHECK-NEXT: OpBranch [[default]]
#version 450
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 color;
void main() {
    float x = given.x, y = given.y;
    switch (int(given.w)) {
    case 1:
        if (x < 0.5) x = y;
    default:
        x *= 3.0;
    }
    color = vec4(x);
}
