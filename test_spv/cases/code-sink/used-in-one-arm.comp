// A value that only one arm needs is computed there, with the loads of uniforms that feed it.
// flags: -O
// flags: -Os
// flags: --ssa-rewrite --code-sink
// COUNT-3: OpExtInst
// CHECK-NOT: Op{{ExtInst|FMul}}
// CHECK: OpBranchConditional
#version 450
layout(set = 0, binding = 1) buffer Dst { float dst[]; };
layout(set = 0, binding = 2) uniform Params { float x, y; int a; };
void main() {
    float e = pow(x + 2.0, y) * sin(x) * cos(y);
    if (a > 0) dst[0] = e;
}
