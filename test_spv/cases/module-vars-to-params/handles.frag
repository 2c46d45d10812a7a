// tex and smp are passed by value; the sampler array and the storage image are passed by pointer,
// the latter with Coherent on the parameter.
// env: vulkan1.2
// flags: --module-vars-to-params
// HAS: [[texture]] = OpLoad [[texture_type]] %tex
// HAS: [[sampler]] = OpLoad [[sampler_type]] %smp
// HAS: OpFunctionCall %v4float %shade_i1_ _ %hits [[texture]] [[sampler]] %layers
// CHECK: OpDecorate [[hits]] Coherent
// CHECK: %shade_i1_ = OpFunction
// CHECK: [[hits]] = OpFunctionParameter {{%_ptr_UniformConstant_.*}}
// CHECK-NEXT: OpFunctionParameter [[texture_type]]
// CHECK-NEXT: OpFunctionParameter [[sampler_type]]
// CHECK-NEXT: OpFunctionParameter {{%_ptr_UniformConstant__arr_.*}}
// CHECK: OpImageTexelPointer _ [[hits]]
#version 450
layout(set = 0, binding = 0) uniform texture2D tex;
layout(set = 0, binding = 1) uniform sampler smp;
layout(set = 0, binding = 2) uniform sampler2D layers[2];
layout(set = 0, binding = 3, r32ui) coherent uniform uimage2D hits;
layout(location = 0) out vec4 color;
vec4 shade(int k) {
    imageAtomicAdd(hits, ivec2(0), 1u);
    return texture(sampler2D(tex, smp), vec2(0.5)) + texture(layers[k], vec2(0.5));
}
void main() { color = shade(1); }
