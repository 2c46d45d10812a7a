// flags: --lower-demote
// ABSENT: {{.*Demote.*|OpIsHelperInvocationEXT|OpKill}}
// HAS: BuiltIn HelperInvocation
// WORDS location0: 5.0
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out float shade;
void main() { shade = helperInvocationEXT() ? 1.0 : 5.0; }
