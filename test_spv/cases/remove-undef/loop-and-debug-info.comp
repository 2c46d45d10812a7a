// The loop that zeroes the array leaves DebugFunctionDefinition in the first block.
// compile: -gV
// older-tools: its glslang writes other debug information
// flags: --remove-undef
// DIFFERS: the input is undefined
// CHECK: DebugFunctionDefinition
// CHECK: OpLoopMerge
#version 450
layout(constant_id = 0) const int N = 4;
layout(set = 0, binding = 0) buffer Src { int src[]; };
layout(set = 0, binding = 1) buffer Dst { int dst[]; };
void main() {
    int local[N];
    dst[0] = local[src[3]];
}
