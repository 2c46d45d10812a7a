// Both ways to ask see the demotion, which the right-hand neighbour shows as a derivative of 1.
// env: vulkan1.3
// flags: --lower-demote
// flags: --lower-demote -O
// ABSENT: {{.*Demote.*|OpIsHelperInvocationEXT|OpKill}}
// HAS: OpTerminateInvocation
// WORDS location0+64: 0 1.0 1.0
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out vec3 slopes;
void main() {
    float before = float(helperInvocationEXT());
    if (int(gl_FragCoord.x) % 2 == 1)
        demote;
    slopes = dFdxFine(vec3(before, helperInvocationEXT(), gl_HelperInvocation));
}
