// A switch has at most 16,383 cases.
// flags: --replace-desc-array-access-using-var-index
// REFUSED: 16,383
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) uniform sampler2D maps[20000];
void main() { dst[0] = textureLod(maps[gl_LocalInvocationIndex], vec2(0.3), 0); }
