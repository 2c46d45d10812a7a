// A call tree doubles at each of ten levels; -Os must not produce a module larger than its input,
// nor take seconds. dst[0] is the 1024-fold application of v -> (v ^ (v >> 7)) * 33 + 1 to src[3].
// flags: -Os
// HAS: OpFunctionCall
// WORDS 0:1: 1096912927
// flags: -O
// ABSENT: OpFunctionCall
// WORDS 0:1: 1096912927
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) readonly buffer Src { uint src[]; };
layout(set = 0, binding = 1, std430) buffer Dst { uint dst[]; };
uint level0(uint v) { return (v ^ (v >> 7)) * 33u + 1u; }
uint level1(uint v) { return level0(level0(v)); }
uint level2(uint v) { return level1(level1(v)); }
uint level3(uint v) { return level2(level2(v)); }
uint level4(uint v) { return level3(level3(v)); }
uint level5(uint v) { return level4(level4(v)); }
uint level6(uint v) { return level5(level5(v)); }
uint level7(uint v) { return level6(level6(v)); }
uint level8(uint v) { return level7(level7(v)); }
uint level9(uint v) { return level8(level8(v)); }
uint level10(uint v) { return level9(level9(v)); }
void main() { dst[0] = level10(src[3]); }
