// SPIRV-Cross can fail at the call of a function that stores in a continue target, so the loop's
// body stays a block of its own.
// flags: --ssa-rewrite --merge-blocks
// CHECK: OpLoopMerge _ [[continue]]
// CHECK: OpStore _ %uint_7
// CHECK: [[continue]] = OpLabel
// WORDS 0:1: 7 7 7 0
// flags: -O
// CHECK: OpLoopMerge _ [[continue]]
// CHECK: [[continue]] = OpLabel
// CHECK: OpStore _ %uint_7
#version 450
layout(binding = 0) buffer Src { uint src[]; };
layout(binding = 1) buffer Dst { uint dst[]; };
void fill(uint count) {
    for (uint i = 0u; i < count; i++)
        dst[i] = 7u;
}
void main() { fill(src[3]); }
