// The struct becomes Flat inputs at locations 2 (mat3), 5 (dvec4), 7 (float[2]) and 9 (int); the
// inner function takes it by value and returns the color.
// env: vulkan1.1
// flags: --canonicalize-entry-point-io
// HAS: OpDecorate %v_m Location 2
// HAS: OpDecorate %v_d Location 5
// HAS: OpDecorate %v_a Location 7
// HAS: OpDecorate %v_k Location 9
// COUNT-4: OpDecorate _ Flat
// COUNT-4: OpVariable _ Input
// HAS: %main_outputs = OpTypeStruct %v4float $
// CHECK: %main_inner = OpFunction %main_outputs
// CHECK-NEXT: OpFunctionParameter %V
// CHECK-NEXT: OpLabel
#version 450
struct V { mat3 m; dvec4 d; float a[2]; int k; };
layout(location = 2) flat in V v;
layout(location = 0) out vec4 color;
float pick() { return v.a[v.k]; }
void main() { color = vec4(v.m[1], float(v.d.w) + pick()); }
