// A pass before -Os has grown the module on request. -Os does not undo that.
// flags: --inline-entry-points-exhaustive -Os
// ABSENT: OpFunctionCall
// COUNT-48: OpStore
#version 450
layout(binding = 0) buffer B { uint v[]; };
#define STEP v[v[0] & 255u] += v[v[1] & 127u];
#define FOUR(x) x x x x
void shuffle() { FOUR(STEP) }
void main() { FOUR(shuffle(); shuffle(); shuffle();) }
