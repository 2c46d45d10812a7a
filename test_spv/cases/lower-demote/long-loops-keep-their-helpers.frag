// No trip is counted: the first loop is known to end, and no mask can affect the second.
// flags: --lower-demote
// ABSENT: %helper_trips
// WORDS location0+64: 5004.0
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 1) buffer Dst { float dst[]; };
layout(location = 0) out float slope;
void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    if (at.x % 2 == 1)
        demote;
    float sum = 0.0;
    for (int i = 0; i < 5000; i++)
        sum += at.x + dst[100];
    for (float part = 16.0; part > 1.0; part *= 0.5)
        sum += at.x;
    dst[8 * at.y + at.x] = sum;
    slope = dFdxFine(sum);
}
