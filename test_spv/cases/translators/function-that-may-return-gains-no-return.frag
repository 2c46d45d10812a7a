// One real return satisfies GLSL.
// flags: -Os
// HAS: = OpFunction %float
// COUNT-1: OpReturnValue
// ABSENT: OpBranchConditional %false
#version 450
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 color;
float checked(float x) {
    if (x < 0.25) discard;
    return sin(cos(exp(x) + 1.0) * log(x) + 2.0) * sqrt(x + 3.0) + fract(x * 5.0) * tan(x);
}
void main() { color = vec4(checked(given.x), checked(given.y), checked(given.z), 1.0); }
