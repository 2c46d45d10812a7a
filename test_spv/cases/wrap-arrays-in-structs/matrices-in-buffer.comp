// Each wrapper takes over its member's matrix layout, so no byte moves.
// env: vulkan1.2
// compile: -gV
// flags: --wrap-arrays-in-structs
// HAS: DebugDeclare _ %copy
// CHECK: OpMemberDecorate {{%array_wrapper.*}} 0 RowMajor
// HAS: OpMemberDecorate {{%array_wrapper.*}} 0 ColMajor
// ABSENT: OpMemberDecorate %Src _ MatrixStride
// WORDS 0:1: 5 14 5
// flags: --wrap-arrays-in-structs --wrap-arrays-in-structs
// SAME-AS: --wrap-arrays-in-structs
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(set = 0, binding = 0) buffer Src { layout(row_major) mat2 rows[2]; mat2 columns[2]; };
void main() {
    mat2 copy[2] = rows;
    dst[0] = floatBitsToUint(rows[1][1][0]);
    dst[1] = floatBitsToUint(columns[1][1][0]);
    columns = copy;
    dst[2] = floatBitsToUint(columns[1][1][0]);
}
