// Element i moves to binding b + i, and unused elements get no variable.
// env: vulkan1.2
// flags: --descriptor-scalar-replacement
// DIFFERS: the bindings move
// CHECK: OpName [[third]] "src[2]"
// CHECK: OpDecorate [[third]] Binding 6
// COUNT-3: OpVariable
// BUFFER 0:4: 30
// BUFFER 0:6: 12
// WORDS 0:1: 42
// flags: --descriptor-array-scalar-replacement
// DIFFERS: the bindings move
// SAME-AS: --descriptor-scalar-replacement
// flags: --descriptor-composite-scalar-replacement
// UNCHANGED
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 4) buffer Src { uint word; } src[3];
void main() { dst[0] = src[0].word + src[2].word; }
