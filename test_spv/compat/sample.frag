#version 450
#extension GL_EXT_scalar_block_layout : enable
#ifdef SCALAR
layout(scalar) uniform;
#endif
layout(constant_id = 0) const int unused_constant = 1;
layout(constant_id = 1) const float gain = 1;
layout(binding = 0) uniform Weights { float weights[4]; };
layout(binding = 1) uniform sampler2D unused_texture;
layout(location = 0) in vec4 shade;
layout(location = 1) in vec4 unused_input;
layout(location = 0) out vec4 color;
vec4 weighted(vec4 value) { return value * weights[1] * gain; }
void main() { color = weighted(shade); }
