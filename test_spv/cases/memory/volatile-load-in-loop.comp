// A volatile load keeps its loop alive, and is not hoisted from it.
// flags: -O
// CHECK: OpLoopMerge
// CHECK: OpLoad
// COUNT-1: OpLoad
#version 460
layout(set = 0, binding = 0) volatile buffer Src { uint port; };
layout(set = 0, binding = 1) buffer Dst { uint done; };
void main() { for (int i = 0; i < 9; i++) { uint ignored = port; } done = 9; }
