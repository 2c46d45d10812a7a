// The copies of a table become one variable. Its entries are still known where an index is a
// constant, also if it becomes one only later.
// flags: -O
// flags: -Os
// COUNT-1: OpVariable _ Function
// COUNT-1: OpAccessChain %_ptr_Function_uint
// HAS: OpStore _ %uint_30
// WORDS 0:1: 20 30
#version 450
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
const uint table[4] = {10, 20, 30, 40};
void main() {
    dst[0] = table[src[1] & 3];
    int i = 2;
    dst[1] = table[i];
}
