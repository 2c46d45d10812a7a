// No neighbour needs a helper here, so it is killed on its next trip.
// flags: --lower-demote
// CHECK: OpFunctionCall %void %kill_if_demoted
// CHECK-NEXT: OpLoopMerge
// DIFFERS: the original may never end
// flags: --lower-demote
// flags: --lower-demote -O
// WORDS location0: 0.0 _*15 0xCDCDCDCD _*15 2.0
// DIFFERS: the original may never end
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out float steps;
void main() {
    int x = int(gl_FragCoord.x), n = 0;
    for (; n != x; n += 2) {
        if (n > 8)
            demote;
    }
    steps = n;
}
