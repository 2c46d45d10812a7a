// Without Float16, a half cannot go through a phi.
// flags: --replace-desc-array-access-using-var-index
// REFUSED: 16-bit
#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(set = 0, binding = 1) buffer Dst { vec4 dst[]; };
layout(set = 0, binding = 3) buffer Src { float16_t x; } src[2];
void main() { dst[0].x = float(src[gl_LocalInvocationIndex].x); }
