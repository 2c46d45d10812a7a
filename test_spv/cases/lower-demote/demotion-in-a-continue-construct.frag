// The write stands before the demotion, but also runs on the trips after it. Column x makes x + 1
// of its 4 writes. Early tests have written the depth of every pixel, and an interlock still ends.
// flags: --lower-demote
// CHECK: OpEndInvocationInterlockEXT
// CHECK-NEXT: OpFunctionCall %void %kill_if_demoted
// WORDS 0:1: 1 2 3 4 4
// flags: --lower-demote -O
// WORDS 0:1: 1 2 3 4 4
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_ARB_fragment_shader_interlock : require
layout(early_fragment_tests, pixel_interlock_ordered) in;
layout(binding = 1) buffer Dst { int dst[]; };
void test(bool fails) { if (fails) demote; }
void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    beginInvocationInterlockARB();
    for (int i = 0; i < 4; test(i++ == at.x))
        dst[8 * at.y + at.x] = i + 1;
    endInvocationInterlockARB();
}
