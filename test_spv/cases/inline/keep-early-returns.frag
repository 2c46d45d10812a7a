// With the argument, a function that returns early stays, unless its returns are to be merged.
// flags: --inline-entry-points-exhaustive=keep-early-returns
// COUNT-1: OpFunctionCall
// HAS: OpFunctionCall %float %root_f1_
// PEER: --inline-entry-points-exhaustive
// flags: --inline-entry-points-exhaustive
// flags: --merge-return --inline-entry-points-exhaustive=keep-early-returns
// ABSENT: OpFunctionCall
#version 450
layout(location = 0) in float x;
layout(location = 0) out float c;
float twice(float t) { return t * 2.0; }
float root(float t) { if (t < 0.0) return 0.0; return sqrt(twice(t)); }
void main() { c = root(x) + twice(x); }
