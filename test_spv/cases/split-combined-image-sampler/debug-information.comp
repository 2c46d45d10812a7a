// The debugger's variables and parameters go on to name the image.
// compile: -gV
// flags: --split-combined-image-sampler
// HAS: DebugGlobalVariable ... %map_image
// HAS: DebugDeclare _ %a_image
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) uniform sampler2D map;
layout(set = 0, binding = 4) uniform sampler2D maps[2];
vec4 inner(sampler2D a, float x, sampler2D b) { return textureLod(a, vec2(x), 0) - 2 * textureLod(b, vec2(x), 0); }
vec4 outer(sampler2D both[2]) { return inner(both[1], 0.3, map); }
void main() { dst[0] = outer(maps); }
