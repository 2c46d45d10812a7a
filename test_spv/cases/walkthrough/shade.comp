// The shader of docs/walkthrough.md, with one run for each listing there. If a run has to change,
// so does its listing.
//
// flags: --inline-entry-points-exhaustive
// CHECK: OpStore %param_0 %false
// CHECK: OpLoopMerge [[end]] [[unreached]] None
// CHECK: OpFOrdLessThan %bool _ %float_0
// CHECK: OpBranch [[end]]
// CHECK: OpLoad %bool %param_0
// CHECK: [[product]] = OpFMul %float _ %float_2
// CHECK-NEXT: OpBranch [[end]]
// CHECK-NEXT: [[unreached]] = OpLabel
// CHECK: [[end]] = OpLabel
// CHECK-NEXT: OpPhi %float %float_0 _ [[product]]
//
// flags: --inline-entry-points-exhaustive --ssa-rewrite
// ABSENT: OpVariable _ Function
// CHECK: OpFAdd
// CHECK-NEXT: OpAccessChain
// CHECK-NEXT: [[x]] = OpLoad %float
// CHECK: OpBranchConditional %false
// CHECK: [[root]] = OpExtInst %float _ Sqrt [[x]]
// CHECK: [[either]] = OpPhi %float [[x]] _ [[root]]
// CHECK-NEXT: OpFMul %float [[either]] %float_2
// COUNT-3: OpPhi
//
// flags: --inline-entry-points-exhaustive --ssa-rewrite --redundancy-elimination --eliminate-dead-branches
// CHECK: [[element]] = OpAccessChain %_ptr_StorageBuffer_float
// CHECK-NEXT: OpLoad %float [[element]]
// CHECK-NEXT: OpFAdd
// CHECK-NEXT: [[x]] = OpLoad %float [[element]]
// CHECK: OpFMul %float [[x]] %float_2
// CHECK: OpStore [[element]]
// ABSENT: Sqrt
// ABSENT: OpLoopMerge
//
// flags: --inline-entry-points-exhaustive --ssa-rewrite --redundancy-elimination --eliminate-dead-branches --eliminate-dead-code-aggressive
// ABSENT: OpFAdd
// COUNT-1: OpLoad %float
// COUNT-1: OpPhi
// COUNT-10: OpLabel
//
// flags: -O
// CHECK: [[id]] = OpLoad %v3uint %gl_GlobalInvocationID
// CHECK-NEXT: [[i]] = OpCompositeExtract %uint [[id]] 0
// CHECK-NEXT: [[element]] = OpAccessChain _ _ %int_0 [[i]]
// CHECK-NEXT: [[x]] = OpLoad %float [[element]]
// CHECK-NEXT: [[negative]] = OpFOrdLessThan %bool [[x]] %float_0
// CHECK-NEXT: [[product]] = OpFMul %float [[x]] %float_2
// CHECK-NEXT: [[result]] = OpSelect %float [[negative]] %float_0 [[product]]
// CHECK-NEXT: OpStore [[element]] [[result]]
// CHECK-NEXT: OpReturn
// COUNT-1: OpLabel
#version 450
layout(binding = 0) buffer Data { float v[]; };

float shade(float x, bool fancy)
{
    if (x < 0.0)
        return 0.0;
    if (fancy)
        x = sqrt(x);
    return x * 2.0;
}

void main()
{
    uint i = gl_GlobalInvocationID.x;
    float unused = v[i] + 1.0;
    v[i] = shade(v[i], false);
}
