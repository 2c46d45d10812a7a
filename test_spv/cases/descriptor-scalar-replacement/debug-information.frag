// Debug information about the array does not keep it.
// compile: -gV
// flags: --descriptor-scalar-replacement
// DIFFERS: the bindings move
// HAS: OpName _ "maps[1]"
// ABSENT: OpTypeArray
#version 450
layout(binding = 0) uniform sampler2D maps[2];
layout(location = 0) out vec4 color;
void main() { color = texture(maps[1], vec2(0.5)); }
