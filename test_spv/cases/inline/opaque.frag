// Only the calls that pass a sampler are inlined, and one that returns early only once it may.
// flags: --inline-entry-points-opaque
// ABSENT: OpFunctionCall %float %fetch_s21_
// COUNT-1: OpFunctionCall %float %guarded_s21_
// COUNT-2: OpFunctionCall %float %twice_f1_
// PEER: --inline-entry-points-opaque
// flags: --merge-return --inline-entry-points-opaque
// COUNT-2: OpFunctionCall
// COUNT-2: OpFunctionCall %float %twice_f1_
#version 450
layout(location = 0) in float x;
layout(location = 0) out float c;
layout(binding = 0) uniform sampler2D image;
float twice(float t) { return t * 2.0; }
float fetch(sampler2D s) { return textureLod(s, vec2(twice(x)), 0).x; }
float guarded(sampler2D s) { if (x < 0.0) return 0.0; return textureLod(s, vec2(x), 0).y; }
void main() { c = fetch(image) + guarded(image) + twice(x); }
