// The local is gone, but a debugger still learns each value that it takes, the loop's phi included.
// The module embeds these comments; the braces keep a pattern from matching itself.
// env: vulkan1.2
// compile: -gVS
// flags: -O
// flags: --ssa-rewrite
// CHECK: [[name]] = Op{{String}} "total"
// CHECK: [[total]] = OpExtInst _ _ Debug{{LocalVariable}} [[name]]
// CHECK: Debug{{Value}} [[total]] %uint_2
// CHECK: [[merged]] = Op{{Phi}} %uint ... %uint_2
// CHECK: Debug{{Value}} [[total]] [[merged]]
// CHECK: [[product]] = Op{{IMul}}
// CHECK: Debug{{Value}} [[total]] [[product]]
// ABSENT: Debug{{Declare}}
// WORDS 0:1: 256
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { uint total = 2; while (total < src[100]) total *= total; dst[0] = total; }
