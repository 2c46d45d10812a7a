// Outside a continue construct a kill needs no wrapper, and is inlined.
// flags: --wrap-opkill
// UNCHANGED
// flags: -O
// ABSENT: OpFunctionCall
// HAS: OpKill
#version 460
layout(location = 0) out vec4 color;
float checked(float x) { if (x > 3.0) discard; return x; }
void main() { color = vec4(checked(gl_FragCoord.x)); }
