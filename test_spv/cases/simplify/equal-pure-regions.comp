// The second call's if computes what the first did, although a store stands between them.
// flags: -O
// COUNT-2: Sin
// COUNT-1: OpBranchConditional
// BUFFER 0:2: 1.0 2.0 1 0 9.0 18.0 27.0 36.0
// WORDS 0:1: 1.0 1.0
#version 450
layout(set = 0, binding = 1) buffer Dst { float f[16]; };
layout(set = 0, binding = 2) uniform U { float x, y; int a, b; vec4 v; };
float w(float t) { return t > 9.0 ? sin(3.14 * t) / (3.14 * t) * (sin(1.57 * t) / (1.57 * t)) : 1.0; }
void main() { f[0] = w(x); f[1] = w(x); }
