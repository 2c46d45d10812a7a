// With --preserve-interface both inputs stay declared and listed on OpEntryPoint, although
// location 1 is never read. The output is the input at location 0.
// flags: --preserve-interface -O
// flags: --preserve-interface --legalize-hlsl
// HAS: OpEntryPoint ... %albedo
// HAS: OpEntryPoint ... %lightmapUv
// HAS: OpDecorate %lightmapUv Location 1
// CHECK: [[color]] = OpLoad %v4float %albedo
// CHECK: OpStore %target [[color]]
// flags: -O
// ABSENT: %lightmapUv
#version 450
layout(location = 0) in vec4 albedo;
layout(location = 1) in vec2 lightmapUv;
layout(location = 0) out vec4 target;
void main() { target = albedo; }
