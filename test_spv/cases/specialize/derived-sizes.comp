// A size that is computed is blamed on the constants that it comes from. From SPIR-V 1.6, the
// workgroup's size is the operands of LocalSizeId.
// env: vulkan1.3
// flags: --specialize=1:3
// REFUSED: SpecId 1 gives an array a length that is not valid
//
// flags: --specialize=1:5,2:0
// REFUSED: SpecId 1, with others, gives an array a length that is not valid
//
// flags: --specialize=7:0
// REFUSED: SpecId 7 gives the workgroup a size of 0
//
// flags: --freeze-spec-const
// ABSENT: {{OpSpecConstant.*}}
// WORDS 0:1: 1 8
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(local_size_y_id = 7) in;
layout(constant_id = 1) const int ROWS = 4;
layout(constant_id = 2) const int COLUMNS = 2;
shared uint inner[ROWS - 3];
shared uint cells[ROWS * COLUMNS];
void main() {
    inner[0] = uint(inner.length());
    cells[0] = uint(cells.length());
    dst[0] = inner[0];
    dst[1] = cells[0];
}
