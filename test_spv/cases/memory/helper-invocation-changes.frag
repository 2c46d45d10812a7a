// A demote changes the answer, though the builtin is an input.
// env: vulkan1.2
// flags: -O
// COUNT-2: OpLoad %bool %gl_HelperInvocation
// COUNT-2: OpIsHelperInvocationEXT
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out vec4 color;
void main() {
    color.xy = vec2(gl_HelperInvocation, helperInvocationEXT());
    if (gl_FragCoord.x > 3.0) demote;
    color.zw = vec2(gl_HelperInvocation, helperInvocationEXT());
}
