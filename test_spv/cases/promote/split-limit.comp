// --scalar-replacement=N leaves aggregates of more than N parts whole; 0 is no limit.
// flags: --scalar-replacement=3
// flags: --scalar-replacement
// HAS: OpVariable %_ptr_Function__arr_uint_uint_101
// ABSENT: OpVariable %_ptr_Function__arr_uint_uint_3
// flags: --scalar-replacement=2
// UNCHANGED
// flags: --scalar-replacement=0
// ABSENT: OpVariable %{{_ptr_Function__arr.*}}
// WORDS 0:1: 3
#version 460
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { uint small[3], large[101]; small[2] = 1; large[100] = 2; dst[0] = small[2] + large[100]; }
