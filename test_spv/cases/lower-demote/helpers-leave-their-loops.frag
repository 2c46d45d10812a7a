// The first loop ends at once, since a masked comparison succeeds, and so the derivative after it
// is whole. The second waits for a masked write, but nothing needs a helper by then, so it is
// killed there. In the original, helpers get undefined values from the atomics.
// flags: --lower-demote
// COUNT-2: OpFunctionCall %void %kill_if_demoted
// DIFFERS: the original may never end
// flags: --lower-demote
// flags: --lower-demote -O
// WORDS 0:1: 5 3 0 0 5 3 0 0
// WORDS location0+64: 2.0 _*15 0xCDCDCDCD
// DIFFERS: the original may never end
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 1) buffer Dst { uint dst[]; };
layout(location = 0) out float slope;
void main() {
    uvec2 at = uvec2(gl_FragCoord.xy);
    uint i = 2 * (8 * at.y + at.x);
    bool started_as_helper = gl_HelperInvocation;
    if (at.x % 2 == 1)
        demote;
    uint expected = 77, found;
    while ((found = atomicCompSwap(dst[i], expected, 5)) != expected)
        expected = found;
    slope = dFdxFine(2.0 * gl_FragCoord.x);
    while (dst[i + 1] < 3 && !started_as_helper) {
        dst[i + 1]++;
        memoryBarrierBuffer();
    }
}
