// The derivative needs each helper to make all 5,000 trips, both in main and in a function that
// returns to it. Neither loop is known to end. The only kill is at the return.
// flags: --lower-demote
// COUNT-1: OpFunctionCall %void %kill_if_demoted
// flags: --lower-demote
// flags: --lower-demote -O
// WORDS location0+64: 10000.0
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 1) buffer Dst { float dst[]; };
layout(location = 0) out float slope;
float sum_of(int x) {
    float sum = 0.0;
    for (float t = 0.0; t < 5000.0; t += 1.0)
        sum += x + dst[100];
    return sum;
}
void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    float sum = 0.0;
    for (float t = 0.0; t < 5000.0; t += 1.0) {
        if (t == 3.0 && at.x % 2 == 1)
            demote;
        sum += at.x;
    }
    sum += sum_of(at.x);
    dst[8 * at.y + at.x] = sum;
    slope = dFdxFine(sum);
}
