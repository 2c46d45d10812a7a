// SPIRV-Cross would pass a threadgroup short for a bool, and a struct for a matrix.
// flags: --legalize-metal
// flags: --module-vars-to-params=metal
// HAS: OpLoad %bool %is_set
// HAS: OpLoad %v2bool %lanes
// HAS: OpLoad %mat2v2float %turn
// ABSENT: OpLoad %uint %count
// WORDS 0:1: 13
// flags: --module-vars-to-params
// ABSENT: OpLoad %bool %is_set
// ABSENT: OpLoad %mat2v2float %turn
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
shared bool is_set;
shared bvec2 lanes;
shared mat2 turn;
shared uint count;
uint total() { return uint(is_set) + uint(any(lanes)) + uint(determinant(turn)) + count; }
void main() {
    is_set = true;
    lanes = bvec2(false, true);
    turn = mat2(2);
    count = 7;
    dst[0] = total();
}
