// This loop reads nothing that a mask could change, so its 5,000 trips are not counted.
// flags: --lower-demote
// ABSENT: %helper_trips
// WORDS location0+64: 5000.0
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
        sum += at.x;
    dst[8 * at.y + at.x] = sum;
    slope = dFdxFine(sum);
}
