// flags: --lower-demote
// UNCHANGED
#version 450
layout(location = 0) out float shade;
void main() {
    if (gl_FragCoord.x > 4.0)
        discard;
    shade = float(gl_HelperInvocation) + 1.0;
}
