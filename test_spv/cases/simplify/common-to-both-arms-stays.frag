// A derivative, a variable index that may be uniform only within an arm, and a load that an arm may
// never reach stay in both arms.
// flags: -O
// COUNT-2: OpDPdx
// COUNT-4: OpLoad %v4float
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) uniform U { vec4 table[4]; };
layout(binding = 1) uniform V { vec4 late; };
layout(push_constant) uniform P { int i; };
layout(location = 0) in float x;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 other;
void main() {
    int k = i & 3;
    if (k > 1) color = table[k] + dFdx(x); else color = table[k] * dFdx(x);
    if (x > 2.0) { demote; other = late + x; } else other = late * x;
}
