// The only element needs no switch.
// flags: --replace-desc-array-access-using-var-index
// HAS: OpAccessChain _ %maps %uint_0
// ABSENT: OpSwitch
// PEER: --replace-desc-array-access-using-var-index
#version 450
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) uniform sampler2D maps[1];
void main() { dst[0] = textureLod(maps[gl_LocalInvocationIndex], vec2(0.3), 0); }
