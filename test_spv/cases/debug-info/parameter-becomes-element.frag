// Each copy of the body gets an array element for its parameter, and an element cannot be declared.
// The module embeds these comments; the braces keep a pattern from matching itself.
// env: vulkan1.2
// compile: -gVS
// flags: -O
// flags: --inline-entry-points-exhaustive
// ABSENT: Op{{FunctionCall}}
#version 460
layout(set = 0, binding = 3) uniform sampler2D pictures[2];
layout(location = 0) out vec4 color;
vec4 look(sampler2D picture) { return texture(picture, vec2(0.5)); }
void main() { color = look(pictures[0]) + look(pictures[1]); }
