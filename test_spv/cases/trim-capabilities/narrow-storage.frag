// Each narrow type is used in one kind of storage, and each needs its capability.
// env: vulkan1.2
// flags: --trim-capabilities
// UNCHANGED
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(set = 0, binding = 0) uniform Constants { uint8_t small; };
layout(set = 0, binding = 1) buffer Src { uint16_t medium; };
layout(push_constant) uniform Pushed { uint16_t pushed; };
layout(location = 0) in float16_t weight;
layout(location = 0) out vec4 color;
void main() { color = vec4(small + small, medium + pushed, weight * weight, 1); }
