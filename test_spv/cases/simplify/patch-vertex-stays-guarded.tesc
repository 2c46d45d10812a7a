// The array is declared for 32 vertices and the patch may have three, so the load is not hoisted.
// flags: -O
// CHECK: OpLoopMerge
// CHECK: OpBranchConditional
// CHECK: OpLoad %float
#version 450
layout(vertices = 1) out;
layout(location = 0) in float weight[];
layout(location = 0) out float total[];
void main() {
    float sum = 0.0;
    for (int i = 3; i < gl_PatchVerticesIn; i++)
        sum += weight[3];
    total[gl_InvocationID] = sum;
}
