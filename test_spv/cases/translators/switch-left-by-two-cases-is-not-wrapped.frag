// The header dominates the merge block, so SPIRV-Cross declares the phi before the switch.
// flags: -O
// COUNT-1: OpSwitch
#version 450
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 color;
void main() {
    vec4 value = given;
    switch (int(given.w) & 3) {
    case 0: discard;
    case 1: value = cos(given); break;
    default:
        if (given.x < 0.5) break;
        value = sin(given);
    }
    color = value;
}
