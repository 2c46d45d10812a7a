// OpKill cannot enter a continue construct, even through a second call. Wrapped, the rest can.
// flags: -O
// HAS: OpFunctionCall
// flags: --wrap-opkill -O
// COUNT-1: OpFunctionCall %void
// ABSENT: OpFunctionCall %float
#version 460
layout(location = 0) out vec4 color;
float checked(float x) { if (x > 12.0) discard; return x; }
float next(float x) { return checked(x + 4.0); }
void main() {
    color = vec4(0);
    for (float x = gl_FragCoord.x; x < 10.0; x = next(x)) color += 0.125;
}
