// OpKill stays in the inner function; the wrapper stores (authored mask AND 5), using all ones as
// the authored value on the early return.
// env: vulkan1.1
// flags: --canonicalize-entry-point-io --fixed-sample-mask=0x5
// HAS: %main_outputs = OpTypeStruct %v4float %uint $
// CHECK: %main_inner = OpFunction %main_outputs
// CHECK: OpKill
// CHECK: %main = OpFunction %void
// CHECK: [[default]] = OpAccessChain _ %gl_SampleMask_shadow %uint_0
// CHECK: OpStore [[default]] %int_n1
// CHECK: [[result]] = OpFunctionCall %main_outputs %main_inner
// CHECK: [[authored]] = OpCompositeExtract %uint [[result]] 1
// CHECK: [[masked]] = OpBitwiseAnd %uint [[authored]] %uint_5
// CHECK: [[word]] = OpAccessChain _ %gl_SampleMask %uint_0
// CHECK: [[signed]] = OpBitcast %int [[masked]]
// CHECK: OpStore [[word]] [[signed]]
// COUNT-1: OpKill
// DIFFERS: the input's mask is undefined on the early return
// flags: --canonicalize-entry-point-io --fixed-sample-mask=0xFFFFFFFF
// SAME-AS: --canonicalize-entry-point-io
// ABSENT: OpBitwiseAnd
// DIFFERS: the input's mask is undefined on the early return
#version 450
layout(location = 0) in float x;
layout(location = 0) out vec4 color;
void main() {
    if (x < 0.0) discard;
    color = vec4(x);
    if (x > 0.5) return;
    gl_SampleMask[0] = 6;
}
