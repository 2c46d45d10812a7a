// With no extension too, a derivative after a switch does not move into its default case.
// flags: -Os
// CHECK: OpSelectionMerge [[merge]]
// CHECK-NEXT: OpSwitch _ _ -7
// CHECK: [[merge]] = OpLabel
// CHECK: OpDPdx
#version 450
layout(location = 0) in float v;
layout(location = 0) out vec4 color;
float slope(int column) {
    switch (column) {
    case -7: return 0.0;
    }
    return dFdx(v);
}
void main() { color = vec4(slope(int(gl_FragCoord.x))); }
