// Each sampler moves up, and pushes what follows until there is a gap. Other sets, and variables
// that the code does not use, stay.
// flags: --split-combined-image-sampler --resolve-binding-conflicts
// HAS: OpDecorate %a_image Binding 2
// HAS: OpDecorate %a_sampler Binding 3
// HAS: OpDecorate %b_image Binding 4
// HAS: OpDecorate %b_sampler Binding 5
// HAS: OpDecorate %far Binding 9
// HAS: OpDecorate %other Binding 3
// HAS: OpDecorate %unused Binding 4
// REPORT: "bindings_added": [{"set": 0, "binding": 5}]
// DIFFERS: bindings move
// PEER: --split-combined-image-sampler --resolve-binding-conflicts
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 2) uniform sampler2D a;
layout(set = 0, binding = 3) uniform sampler2D b;
layout(set = 0, binding = 4) uniform Unused { vec4 v; } unused;
layout(set = 0, binding = 9) uniform Far { vec4 v; } far;
layout(set = 1, binding = 3) uniform Other { vec4 v; } other;
void main() { dst[0] = textureLod(a, vec2(0.3), 0) + textureLod(b, vec2(0.6), 0) + far.v + other.v; }
