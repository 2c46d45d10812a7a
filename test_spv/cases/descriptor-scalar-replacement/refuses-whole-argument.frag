// An array that is passed whole must be inlined first.
// flags: --descriptor-scalar-replacement
// REFUSED: used whole
#version 450
layout(binding = 0) uniform sampler2D maps[2];
layout(location = 0) out vec4 color;
vec4 second(sampler2D all[2]) { return texture(all[1], vec2(0.5)); }
void main() { color = second(maps); }
