// An array of arrays of buffers, which Vulkan lacks, is flattened row by row.
// input: invalid
// flags: --descriptor-scalar-replacement
// flags: --fork-explicit-layout --descriptor-scalar-replacement
// CHECK: OpName [[last]] "src[1][2]"
// CHECK: OpDecorate [[last]] Binding 9
// BUFFER 0:9: 42
// WORDS 0:1: 42
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 4) buffer Src { uint word; } src[2][3];
void main() { dst[0] = src[1][2].word; }
