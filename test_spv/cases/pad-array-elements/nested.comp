// Arrays of arrays, and structs that end in a struct, whose tail takes the filler.
// flags: --pad-array-elements
// HAS: {{%Inner.*}} = OpTypeStruct %uint %uint %uint %uint $
// HAS: OpTypeArray {{%_arr_padded_element_uint_2}} %uint_3
// WORDS 0:1: 20 36 36
// flags: --pad-array-elements --pad-array-elements
// SAME-AS: --pad-array-elements
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
struct Inner { uint x; };
struct Outer { uint x; Inner inner; };
layout(set = 0, binding = 2, std140) uniform U { uint grid[3][2]; Outer outers[2]; };
void main() {
    dst[0] = grid[2][1];
    dst[1] = outers[1].inner.x;
    Outer copy[2] = outers;
    dst[2] = copy[1].inner.x;
}
