// --specialize freezes the constants named, and what depends on them alone. The rest stay open.
// flags: --specialize=0:10,2:true -O
// DIFFERS: the values change by design
// COUNT-1: SpecId
// HAS: SpecId 1
// COUNT-1: OpSpecConstantOp
// ABSENT: OpBranchConditional
// WORDS 0:1: 21 14 1
//
// flags: --specialize=9:1
// WARNING: no SpecId 9
// COUNT-3: SpecId
//
// flags: --specialize=0:1,0:2
// REFUSED: SpecId 0 is given twice
//
// flags: --specialize=0:1 --preserve-spec-constants
// flags: --freeze-spec-const --preserve-spec-constants
// REFUSED: --preserve-spec-constants
//
// flags: --fold-spec-const-op-composite
// UNCHANGED
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
layout(constant_id = 0) const uint A = 3u;
layout(constant_id = 1) const uint B = 4u;
layout(constant_id = 2) const bool ON = false;
void main() {
    dst[0] = A * 2u + 1u;
    dst[1] = A + B;
    if (ON)
        dst[2] = 1u;
}
