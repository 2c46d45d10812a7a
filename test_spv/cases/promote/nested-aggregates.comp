// Structs and arrays are split, and only the part that is indexed at run time stays in memory.
// flags: -O
// COUNT-1: OpVariable _ Function
// ABSENT: %_ptr_Function_Outer
// WORDS 0:1: 5 8 6
#version 460
layout(set = 0, binding = 0) buffer Src { uint src[]; };
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
struct Inner { uvec2 pair; uint table[2]; };
struct Outer { uint single; Inner inner; };
void main() {
    Outer o = Outer(4, Inner(uvec2(1, 2), uint[](6, 7)));
    if (src[1] == 1) o.single++;
    o.inner.pair[src[1]] = 8;
    o.inner.table[src[1]] = 9;
    dst[0] = o.single; dst[1] = o.inner.pair.y; dst[2] = o.inner.table[0];
}
