// Ending the invocation is an effect.
// flags: -O
// HAS: OpKill
// COUNT-2: OpBranchConditional
#version 460
layout(location = 0) out vec4 color;
void main() {
    color = vec4(1);
    if (gl_FragCoord.x > 4.0) return;
    if (gl_FragCoord.y > 2.0) discard;
}
