// Of several limits on splitting, the widest holds.
// flags: --scalar-replacement=2 --scalar-replacement=3
// flags: --scalar-replacement=0 --scalar-replacement=2
// ABSENT: OpAccessChain %_ptr_Function_uint
// flags: --scalar-replacement=2 --scalar-replacement=1
// HAS: OpAccessChain %_ptr_Function_uint
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
void main() { uint parts[3]; parts[1] = 7; dst[0] = parts[1]; }
