// The undecorated chain comes first and stands in for the decorated one, so it takes the decoration.
// env: vulkan1.2
// flags: -O
// CHECK: [[pointer]] = OpAccessChain _ %tables
// CHECK: OpStore [[pointer]]
// HAS: OpDecorate [[pointer]] NonUniform
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 0) buffer Table { uint word; } tables[4];
void main() { uint i = gl_LocalInvocationIndex; tables[nonuniformEXT(i)].word = tables[i].word + 1; }
