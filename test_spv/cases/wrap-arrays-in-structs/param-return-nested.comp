// Both array levels are wrapped in variables, constants, the parameter and the return type; the
// runtime array is not. o[0..1] = 4, 3.
// flags: --wrap-arrays-in-structs
// CHECK: %Out = OpTypeStruct %_runtimearr_uint
// CHECK: %m = OpVariable {{%_ptr_Function_array_wrapper.*}}
// CHECK: OpFunction {{%array_wrapper.*}}
// CHECK-NEXT: OpFunctionParameter {{%_ptr_Function_array_wrapper.*}}
// HAS: OpTypeArray {{%array_wrapper.*}} %uint_2
// COUNT-3: OpConstantComposite {{%array_wrapper.*}}
// COUNT-3: OpTypeStruct
// WORDS 0:0: 4 3
// flags: --wrap-arrays-in-structs --wrap-arrays-in-structs
// SAME-AS: --wrap-arrays-in-structs
#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std430) buffer Out { uint o[]; };
uint[2] swapped(uint a[2]) { return uint[](a[1], a[0]); }
void main() {
    uint m[2][2] = uint[][](uint[](1u, 2u), uint[](3u, 4u));
    m[0] = swapped(m[1]);
    o[0] = m[0][0]; o[1] = m[0][1];
}
