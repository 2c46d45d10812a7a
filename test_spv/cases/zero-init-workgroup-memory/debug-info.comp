// The function keeps its debug definition, which must be in the first block.
// compile: -gV
// flags: --zero-init-workgroup-memory
// CHECK: DebugFunctionDefinition _ %main
// CHECK: OpLoopMerge
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 1, std430) buffer Out { uint o[]; };
shared uint s[4];
void main() { uint x = s[1]; o[0] = x; }
