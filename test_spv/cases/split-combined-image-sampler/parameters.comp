// A parameter becomes two, through any depth of calls.
// flags: --split-combined-image-sampler
// CHECK: OpFunctionCall _ _ %maps_image %maps_sampler
// CHECK: %a_image = OpFunctionParameter
// CHECK: %b_sampler = OpFunctionParameter
// PEER: --split-combined-image-sampler
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) uniform sampler2D map;
layout(set = 0, binding = 4) uniform sampler2D maps[2];
vec4 inner(sampler2D a, float x, sampler2D b) { return textureLod(a, vec2(x), 0) - 2 * textureLod(b, vec2(x), 0); }
vec4 outer(sampler2D both[2]) { return inner(both[1], 0.3, map); }
void main() { dst[0] = outer(maps); }
