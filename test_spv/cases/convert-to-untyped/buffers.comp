// Buffers and push constants lose their pointers' types. Workgroup memory keeps them.
// older-tools: they lack SPV_KHR_untyped_pointers
// flags: --convert-to-untyped
// HAS: OpCapability UntypedPointersKHR
// HAS: OpUntypedVariableKHR _ PushConstant %Push
// HAS: OpUntypedVariableKHR _ Uniform %Src
// HAS: OpUntypedAccessChainKHR _ %Dst
// HAS: OpUntypedArrayLengthKHR %uint %Dst _ 0
// HAS: OpAccessChain _ %kept
// PEER: --convert-to-untyped
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 2) uniform Src { vec4 src; };
layout(push_constant) uniform Push { uint seed; };
shared uint kept[2];
void main() { kept[1] = seed & 7; dst[0] = src + kept[1] + dst.length(); }
