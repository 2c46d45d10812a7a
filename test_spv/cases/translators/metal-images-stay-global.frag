// SPIRV-Cross finds an image's access, atomic buffer and fragment coordinate only where the code
// names its variable. So for Metal, storage images and subpass inputs are no parameters; a texture is.
// flags: --legalize-metal
// flags: --module-vars-to-params=metal
// CHECK: = OpFunction %v4float
// CHECK: OpFunctionParameter
// CHECK: OpLoad _ %target
// CHECK: OpImageTexelPointer _ %counts
// CHECK: OpLoad _ %below
// CHECK-NOT: OpLoad _ %albedo
// CHECK: OpImageSampleImplicitLod
// flags: --module-vars-to-params
// ABSENT: OpLoad _ %target
// ABSENT: OpImageTexelPointer _ %counts
#version 450
layout(binding = 0, rgba8) uniform image2D target;
layout(binding = 1, r32ui) uniform uimage2D counts;
layout(binding = 2, input_attachment_index = 0) uniform subpassInput below;
layout(binding = 3) uniform sampler2D albedo;
layout(location = 0) out vec4 color;
vec4 shade(ivec2 texel) {
    imageStore(target, texel, vec4(1));
    imageAtomicAdd(counts, texel, 1u);
    return subpassLoad(below) * texture(albedo, vec2(0.5));
}
void main() { color = shade(ivec2(gl_FragCoord.xy)); }
