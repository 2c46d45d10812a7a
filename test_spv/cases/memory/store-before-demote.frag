// A helper invocation's stores are dropped, so the first store is the one that counts.
// env: vulkan1.3
// flags: -O
// CHECK: OpStore _ %uint_1
// CHECK: OpDemoteToHelperInvocation
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { dst[0] = 1; demote; dst[0] = 2; }
