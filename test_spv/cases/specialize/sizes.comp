// Frozen constants give arrays their lengths and the workgroup its size.
// flags: --freeze-spec-const
// ABSENT: {{OpSpecConstant.*|SpecId}}
// HAS: BuiltIn WorkgroupSize
// WORDS 0:1: 4 6 0
//
// flags: --specialize=0:3,1:5 -O
// DIFFERS: the values change by design
// ABSENT: {{OpSpecConstant.*}}
// WORDS 0:1: 8 11 14 0
//
// flags: --specialize=1:0
// flags: --specialize=1:-4
// REFUSED: SpecId 1 gives an array a length that is not valid
//
// flags: --specialize=0:0
// REFUSED: SpecId 0 gives the workgroup a size of 0
//
// flags: --set-spec-const-default-value=0:0 --freeze-spec-const
// REFUSED: SpecId 0 gives the workgroup a size of 0
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(local_size_x = 2, local_size_x_id = 0) in;
layout(constant_id = 1) const int COUNT = 2;
shared uint cells[COUNT];
void main() {
    uint me = gl_LocalInvocationIndex;
    cells[me] = gl_WorkGroupSize.x * (me + 1u);
    dst[me] = cells[me] + uint(cells.length());
}
