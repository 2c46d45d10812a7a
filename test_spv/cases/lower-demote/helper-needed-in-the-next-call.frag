// The loop follows its function's derivative, but the second call has one more. The last loop is
// known to end. So neither gets a kill.
// flags: --lower-demote
// COUNT-1: OpFunctionCall %void %kill_if_demoted
// WORDS location0+64: 5.0
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out float sum;
void add_slope(inout float x) {
    sum += dFdxFine(x);
    for (float part = 4.0; part > 1.0; part *= 0.5)
        x += gl_FragCoord.x;
}
void main() {
    float x = gl_FragCoord.x;
    sum = 0.0;
    if (int(x) % 2 == 1)
        demote;
    add_slope(x);
    add_slope(x);
    for (int i = 0; i < 2; i++)
        sum += 0.5;
}
