// SPIRV-Cross would declare the phi after this switch inside the default's braces, since all the
// breaks are there. A wrapper shows it where the value is needed. A later pass adds no second one.
// flags: -O
// flags: -Os
// flags: -O --remove-duplicates --ssa-rewrite
// COUNT-2: OpSwitch
// CHECK: OpSelectionMerge [[outer]]
// CHECK-NEXT: OpSwitch %uint_0 [[wrapped]] $
// CHECK: [[wrapped]] = OpLabel
// CHECK-NEXT: OpSelectionMerge [[inner]]
// CHECK: [[inner]] = OpLabel
// CHECK-NEXT: [[value]] = OpPhi
// CHECK-NEXT: OpBranch [[outer]]
// CHECK: OpStore %color [[value]]
#version 450
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 color;
void main() {
    vec4 value = given;
    switch (int(given.w) & 1) {
    case 0: discard;
    default:
        if (given.x < 0.5) break;
        value = sin(given);
    }
    color = value;
}
