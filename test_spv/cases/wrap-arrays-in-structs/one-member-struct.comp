// An array that only ever lives in a struct of its own needs no wrapper; one that is copied does.
// flags: --wrap-arrays-in-structs
// HAS: %Held = OpTypeStruct %_arr_uint_uint_2
// HAS: %Copied = OpTypeStruct %array_wrapper
// WORDS 0:1: 2 5
// flags: --wrap-arrays-in-structs --wrap-arrays-in-structs
// SAME-AS: --wrap-arrays-in-structs
#version 450
layout(set = 0, binding = 1) buffer Dst { uint dst[]; };
struct Held { uint a[2]; };
struct Copied { uint a[3]; };
void main() {
    Held held = Held(uint[](1u, 2u));
    Copied first = Copied(uint[](3u, 4u, 5u)), second;
    second.a = first.a;
    dst[0] = held.a[1];
    dst[1] = second.a[2];
}
