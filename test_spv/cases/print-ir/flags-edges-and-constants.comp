// The graph shows the flags of structs, their members' layout, edges and the names of enumerants.
// compile: -g
// flags: --print-ir
// LOG: OpTypeStruct _ _ ; Block ExplicitLayout "Dst"
// LOG: member 0 ; Offset 0 MatrixStride 8 ColMajor "turn"
// LOG: OpTypeStruct _ ; "Plain"
// LOG: OpTypeRuntimeArray _ ; ArrayStride 4
// LOG: OpVariable _ StorageBuffer
// LOG: OpConstant _ -3
// LOG: OpConstant _ 1.5
// LOG: OpSpecConstantOp _ OpIAdd
// LOG: OpExecutionMode LocalSize 1 1 1
// LOG: OpExtInst _ _ SAbs
// LOG: OpLabel from _ _ merge _ continue _
// LOG: OpBranchConditional _ to _ _
#version 450
layout(constant_id = 0) const int count = 2;
struct Plain { float scale; };
layout(binding = 1) buffer Dst { mat2 turn; int dst[]; };
void main()
{
    Plain plain = Plain(1.5);
    for (int i = -3; i < count + 1; i++)
        dst[abs(i)] = int(plain.scale);
}
