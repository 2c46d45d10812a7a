// An interpolant that is a pointer already is left alone.
// flags: --interpolate-fixup
// UNCHANGED
#version 450
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;
void main() { color = interpolateAtCentroid(shade); }
